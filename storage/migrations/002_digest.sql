CREATE TABLE digests (
    channel_id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    options TEXT NOT NULL, -- JSON: DigestOptions
    starts_at INTEGER NOT NULL, -- nothing that fell due earlier is posted
    set_by INTEGER, -- the admin to tell when something is wrong
    paused TEXT, -- why, or NULL while it runs
    stock TEXT NOT NULL DEFAULT 'plenty', -- what the admins were last told: plenty, low or out
    planned TEXT -- JSON: the Pick that a preview promised
) STRICT;
CREATE INDEX digests_by_guild ON digests (guild_id);

-- A post outlives its digest, so removing a digest and setting it again cannot repeat a day.
CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    local_date TEXT NOT NULL,
    extra INTEGER NOT NULL, -- 0 for the day's own post; 1, 2... for more that an admin asked for
    reason TEXT NOT NULL,
    claimed_at INTEGER NOT NULL,
    state TEXT NOT NULL, -- pending, sent, unknown or missed
    owner TEXT, -- the process delivering it now
    in_doubt INTEGER NOT NULL, -- whether a send may have arrived; set before each one
    attempts INTEGER NOT NULL DEFAULT 0,
    retry_at INTEGER NOT NULL DEFAULT 0,
    note TEXT NOT NULL DEFAULT '',
    message_channel_id INTEGER, -- differs from channel_id in a forum
    message_id INTEGER,
    UNIQUE (channel_id, local_date, extra)
) STRICT;
CREATE INDEX posts_pending ON posts (retry_at) WHERE state = 'pending';
CREATE INDEX posts_by_guild ON posts (guild_id);
CREATE INDEX posts_by_day ON posts (channel_id, id) WHERE extra = 0;

CREATE TABLE posted_papers (
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    position INTEGER NOT NULL, -- 0 for the paper of the day
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    PRIMARY KEY (post_id, position)
) STRICT;
CREATE INDEX posted_papers_by_guild ON posted_papers (guild_id, paper_id);

CREATE TABLE skipped_papers (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    PRIMARY KEY (guild_id, paper_id)
) STRICT;
