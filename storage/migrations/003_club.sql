CREATE TABLE saves (
    user_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    read INTEGER NOT NULL DEFAULT 0,
    saved_at INTEGER NOT NULL,
    PRIMARY KEY (user_id, paper_id)
) STRICT;

CREATE TABLE nominations (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    user_id INTEGER, -- NULL for a pin, and once the member has erased their data
    note TEXT NOT NULL,
    nominated_at INTEGER NOT NULL,
    pin INTEGER, -- pins go out first, lowest first
    PRIMARY KEY (guild_id, paper_id)
) STRICT;

CREATE TABLE votes (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    user_id INTEGER NOT NULL,
    PRIMARY KEY (guild_id, paper_id, user_id)
) STRICT;

-- user_id only keeps a member from counting twice: taste is read as a sum for the server.
CREATE TABLE reactions (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    user_id INTEGER NOT NULL,
    liking INTEGER NOT NULL CHECK (liking IN (-1, 1)),
    PRIMARY KEY (guild_id, paper_id, user_id)
) STRICT;

CREATE TABLE followers (
    user_id INTEGER PRIMARY KEY,
    messaged_at INTEGER NOT NULL DEFAULT 0,
    paused INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE follows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES followers ON DELETE CASCADE,
    kind TEXT NOT NULL, -- topic or author
    subject TEXT NOT NULL COLLATE NOCASE,
    seen_through INTEGER NOT NULL, -- ids only grow, so papers with a higher one are new
    UNIQUE (user_id, kind, subject)
) STRICT;
