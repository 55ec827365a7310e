"""What each kind of message looks like. Nothing here reads or sends."""
