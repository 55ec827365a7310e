"""When a post is due, which paper it carries, and delivering it once."""
