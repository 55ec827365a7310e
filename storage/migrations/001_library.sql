-- guild_id 0 is the shared library. Times are Unix seconds.

CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- `revision` takes a new random value whenever a paper changes, so a restored backup never looks current.
INSERT INTO facts VALUES ('revision', hex(randomblob(8)));

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL, -- JSON: what is needed to tell whether it changed, and how its last reading went
    UNIQUE (guild_id, kind, name)
) STRICT;

CREATE TABLE papers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    merged_into INTEGER REFERENCES papers
) STRICT;
CREATE INDEX papers_by_merge ON papers (merged_into) WHERE merged_into IS NOT NULL;

CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    paper_id INTEGER NOT NULL REFERENCES papers,
    digest INTEGER NOT NULL, -- a hash of data
    data TEXT NOT NULL -- JSON: a Record
) STRICT;
CREATE UNIQUE INDEX records_by_source ON records (source_id, digest);
CREATE INDEX records_by_paper ON records (paper_id);

-- A paper as the shared library, or one server, sees it.
CREATE TABLE versions (
    paper_id INTEGER NOT NULL REFERENCES papers,
    guild_id INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    stamp INTEGER NOT NULL, -- a hash of data, by which the search index knows what it holds
    data TEXT NOT NULL, -- JSON: a Paper
    UNIQUE (paper_id, guild_id)
) STRICT;
CREATE INDEX versions_by_stamp ON versions (stamp) WHERE listed;
CREATE INDEX versions_by_guild ON versions (guild_id, listed, paper_id);
CREATE INDEX versions_untitled ON versions (guild_id) WHERE listed AND json_extract(data, '$.title_derived');

-- Hashes of identifiers, titles and parts of abstracts: where to look for a new record's paper.
CREATE TABLE merge_keys (
    key INTEGER NOT NULL,
    paper_id INTEGER NOT NULL,
    PRIMARY KEY (key, paper_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE hidden_papers (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    PRIMARY KEY (guild_id, paper_id)
) STRICT;

CREATE TABLE edits (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    data TEXT NOT NULL, -- JSON: the corrected fields alone
    PRIMARY KEY (guild_id, paper_id)
) STRICT;

CREATE TABLE departures (
    guild_id INTEGER PRIMARY KEY,
    left_at INTEGER NOT NULL
) STRICT;
