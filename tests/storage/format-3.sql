-- A dump of a database made by Paperday 0.1.0, with rows in every table. Never edit it: add another.
PRAGMA journal_mode = WAL;
PRAGMA application_id = 1346650457;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE departures (
    guild_id INTEGER PRIMARY KEY,
    left_at INTEGER NOT NULL
) STRICT;
INSERT INTO "departures" VALUES(200,1767592800);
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
INSERT INTO "digests" VALUES(110,100,'{"time":"09:00:00","timezone":"Europe/Berlin","days":[0,1,2],"topic":"","count":1,"role_id":140,"thread":true,"learn":true}',1767592800,120,NULL,'plenty','{"paper_ids":[1],"reason":"My pick: something different from this server''s usual."}');
CREATE TABLE edits (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    data TEXT NOT NULL, -- JSON: the corrected fields alone
    PRIMARY KEY (guild_id, paper_id)
) STRICT;
INSERT INTO "edits" VALUES(100,2,'{"title":"A Corrected Title"}');
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
INSERT INTO "facts" VALUES('revision','561729B4FEDB0DE0');
INSERT INTO "facts" VALUES('rules','1');
CREATE TABLE followers (
    user_id INTEGER PRIMARY KEY,
    messaged_at INTEGER NOT NULL DEFAULT 0,
    paused INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO "followers" VALUES(130,0,0);
CREATE TABLE follows (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    user_id INTEGER NOT NULL REFERENCES followers ON DELETE CASCADE,
    kind TEXT NOT NULL, -- topic or author
    subject TEXT NOT NULL COLLATE NOCASE,
    seen_through INTEGER NOT NULL, -- ids only grow, so papers with a higher one are new
    UNIQUE (user_id, kind, subject)
) STRICT;
INSERT INTO "follows" VALUES(1,130,'topic','protein',10);
CREATE TABLE hidden_papers (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    PRIMARY KEY (guild_id, paper_id)
) STRICT;
INSERT INTO "hidden_papers" VALUES(100,5);
INSERT INTO "hidden_papers" VALUES(200,1);
CREATE TABLE merge_keys (
    key INTEGER NOT NULL,
    paper_id INTEGER NOT NULL,
    PRIMARY KEY (key, paper_id)
) STRICT, WITHOUT ROWID;
INSERT INTO "merge_keys" VALUES(511610163602858177,6);
INSERT INTO "merge_keys" VALUES(720636375115125691,10);
INSERT INTO "merge_keys" VALUES(842304883263730408,3);
INSERT INTO "merge_keys" VALUES(1035657688279166218,2);
INSERT INTO "merge_keys" VALUES(1089513706429729378,5);
INSERT INTO "merge_keys" VALUES(1269534851622337353,4);
INSERT INTO "merge_keys" VALUES(1360521900768600664,1);
INSERT INTO "merge_keys" VALUES(1611429251226750501,8);
INSERT INTO "merge_keys" VALUES(1647642932593866172,1);
INSERT INTO "merge_keys" VALUES(2172595365951712496,7);
INSERT INTO "merge_keys" VALUES(2669570522908033653,4);
INSERT INTO "merge_keys" VALUES(2694738892896500564,4);
INSERT INTO "merge_keys" VALUES(2753640996005900384,3);
INSERT INTO "merge_keys" VALUES(2781916591525088630,5);
INSERT INTO "merge_keys" VALUES(2825416941592657512,3);
INSERT INTO "merge_keys" VALUES(3679465776805883604,1);
INSERT INTO "merge_keys" VALUES(3758338868534379122,2);
INSERT INTO "merge_keys" VALUES(4036509069255213652,2);
INSERT INTO "merge_keys" VALUES(4046412386307976967,7);
INSERT INTO "merge_keys" VALUES(4046412386307976967,8);
INSERT INTO "merge_keys" VALUES(4451882925706874430,4);
INSERT INTO "merge_keys" VALUES(4710373326134526280,9);
INSERT INTO "merge_keys" VALUES(5082576986133543122,6);
INSERT INTO "merge_keys" VALUES(6384441595417955677,3);
INSERT INTO "merge_keys" VALUES(6713408435955412999,6);
INSERT INTO "merge_keys" VALUES(6724732998881671106,7);
INSERT INTO "merge_keys" VALUES(6820882121783194696,2);
INSERT INTO "merge_keys" VALUES(7081986083325255207,5);
INSERT INTO "merge_keys" VALUES(7223043000790955821,6);
INSERT INTO "merge_keys" VALUES(7493821070075395709,10);
INSERT INTO "merge_keys" VALUES(7668999332416464290,1);
INSERT INTO "merge_keys" VALUES(8013357623776819238,2);
INSERT INTO "merge_keys" VALUES(8198045994953593136,5);
INSERT INTO "merge_keys" VALUES(8401007708601060070,10);
INSERT INTO "merge_keys" VALUES(8505555806241478314,5);
INSERT INTO "merge_keys" VALUES(8654965301876124749,2);
INSERT INTO "merge_keys" VALUES(8867297451606241721,1);
INSERT INTO "merge_keys" VALUES(8970993217810850092,1);
INSERT INTO "merge_keys" VALUES(9116750705154184122,4);
INSERT INTO "merge_keys" VALUES(9141028558531704578,4);
INSERT INTO "merge_keys" VALUES(9211434063505432747,5);
CREATE TABLE nominations (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    user_id INTEGER, -- NULL for a pin, and once the member has erased their data
    note TEXT NOT NULL,
    nominated_at INTEGER NOT NULL,
    pin INTEGER, -- pins go out first, lowest first
    PRIMARY KEY (guild_id, paper_id)
) STRICT;
INSERT INTO "nominations" VALUES(100,3,130,'short',1767592800,NULL);
CREATE TABLE papers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    merged_into INTEGER REFERENCES papers
) STRICT;
INSERT INTO "papers" VALUES(1,NULL);
INSERT INTO "papers" VALUES(2,NULL);
INSERT INTO "papers" VALUES(3,NULL);
INSERT INTO "papers" VALUES(4,NULL);
INSERT INTO "papers" VALUES(5,NULL);
INSERT INTO "papers" VALUES(6,NULL);
INSERT INTO "papers" VALUES(7,NULL);
INSERT INTO "papers" VALUES(8,7);
INSERT INTO "papers" VALUES(9,NULL);
INSERT INTO "papers" VALUES(10,NULL);
CREATE TABLE posted_papers (
    post_id INTEGER NOT NULL REFERENCES posts ON DELETE CASCADE,
    position INTEGER NOT NULL, -- 0 for the paper of the day
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    PRIMARY KEY (post_id, position)
) STRICT;
INSERT INTO "posted_papers" VALUES(1,0,100,4);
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
INSERT INTO "posts" VALUES(1,100,110,'2026-01-05',0,'Pinned by an admin.',1767592800,'sent',NULL,1,0,0,'',110,900);
CREATE TABLE reactions (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    user_id INTEGER NOT NULL,
    liking INTEGER NOT NULL CHECK (liking IN (-1, 1)),
    PRIMARY KEY (guild_id, paper_id, user_id)
) STRICT;
INSERT INTO "reactions" VALUES(100,3,130,1);
CREATE TABLE records (
    id INTEGER PRIMARY KEY,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    paper_id INTEGER NOT NULL REFERENCES papers,
    digest INTEGER NOT NULL, -- a hash of data
    data TEXT NOT NULL -- JSON: a Record
) STRICT;
INSERT INTO "records" VALUES(1,1,1,1142060199836196948,'{"title":"FoldBench: A Benchmark for Protein Fold Classification","abstract":"Structure databases keep growing. We introduce FoldBench, a benchmark for protein fold classification without duplicate domains. Current encoders do poorly on it. Code is at https://github.com/example/foldbench.","authors":["Mara Okafor","Jonas Lindqvist"],"venue":"ICML","year":2025,"url":"https://arxiv.org/abs/2401.90001"}');
INSERT INTO "records" VALUES(2,1,2,6293092330815911466,'{"title":"Particle Filters with Diffusion Emulators","abstract":"Weather forecasts need data assimilation. We show that diffusion emulators let particle filters scale to chaotic atmospheric systems with a million variables.","authors":["Ines Duarte"],"venue":"NeurIPS","year":2024,"url":"https://arxiv.org/abs/2401.90002"}');
INSERT INTO "records" VALUES(3,1,3,1272270713499171501,'{"title":"Sharp Bounds for Gaussian Mixtures","abstract":"We prove sharp inequalities between Hellinger distance and total variation for Gaussian location mixtures, settling the minimax rate of robust estimation.","authors":["Wei Tanaka","Ines Duarte"],"venue":"COLT","year":2023,"url":"https://arxiv.org/abs/2401.90003"}');
INSERT INTO "records" VALUES(4,1,4,5017294187135736714,'{"title":"Quillnet: Translating Low-Resource Languages","abstract":"Most languages lack parallel text. We present Quillnet, a translation model that learns morphology from dictionaries and grammar books alone.","authors":["Asha Verma"],"venue":"ACL","year":2024,"url":"https://arxiv.org/abs/2401.90004"}');
INSERT INTO "records" VALUES(5,1,5,682335685516538790,'{"title":"Grasping Soft Objects with Tactile Feedback","abstract":"Robots crush fruit. We train a gripper policy from tactile sensors that handles deformable objects gently.","authors":["Pavel Novak"],"venue":"CoRL","year":2022,"url":"https://arxiv.org/abs/2401.90005"}');
INSERT INTO "records" VALUES(6,1,6,6090817300826301564,'{"title":"Auditing Recommender Fairness","abstract":"We audit exposure disparities among sellers in marketplace recommenders, using counterfactual logging.","authors":["Lena Fischer"],"venue":"ICML","year":2022,"url":"https://arxiv.org/abs/2401.90006"}');
INSERT INTO "records" VALUES(7,1,7,6095267212220749323,'{"title":"Twin","doi":"10.1000/x","arxiv_id":"2401.00001"}');
INSERT INTO "records" VALUES(8,2,10,5819348054350165334,'{"title":"Our Own Report","abstract":"We count ducks."}');
CREATE TABLE saves (
    user_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    read INTEGER NOT NULL DEFAULT 0,
    saved_at INTEGER NOT NULL,
    PRIMARY KEY (user_id, paper_id)
) STRICT;
INSERT INTO "saves" VALUES(130,1,1,1767592800);
CREATE TABLE skipped_papers (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    PRIMARY KEY (guild_id, paper_id)
) STRICT;
INSERT INTO "skipped_papers" VALUES(100,6);
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    state TEXT NOT NULL, -- JSON: what is needed to tell whether it changed, and how its last reading went
    UNIQUE (guild_id, kind, name)
) STRICT;
INSERT INTO "sources" VALUES(1,0,'file','a.jsonl','{"stat":"2008 1798185512217882252 1798185512217882252","size":2008,"sha256":"1a7a02febcff3bb386ebaa4f6b046c1aaeb6a37136477ab5c297fd39e5f72ef6","reader":2}');
INSERT INTO "sources" VALUES(2,100,'upload','ours.txt','{}');
CREATE TABLE versions (
    paper_id INTEGER NOT NULL REFERENCES papers,
    guild_id INTEGER NOT NULL,
    listed INTEGER NOT NULL,
    stamp INTEGER NOT NULL, -- a hash of data, by which the search index knows what it holds
    data TEXT NOT NULL, -- JSON: a Paper
    UNIQUE (paper_id, guild_id)
) STRICT;
INSERT INTO "versions" VALUES(1,0,1,3129824266553039983,'{"id":1,"title":"FoldBench: A Benchmark for Protein Fold Classification","abstract":"Structure databases keep growing. We introduce FoldBench, a benchmark for protein fold classification without duplicate domains. Current encoders do poorly on it. Code is at https://github.com/example/foldbench.","authors":["Mara Okafor","Jonas Lindqvist"],"venue":"ICML","year":2025,"url":"https://arxiv.org/abs/2401.90001","code_url":"https://github.com/example/foldbench","arxiv_id":"2401.90001","added_at":1767592800}');
INSERT INTO "versions" VALUES(2,0,1,4288361783942183241,'{"id":2,"title":"Particle Filters with Diffusion Emulators","abstract":"Weather forecasts need data assimilation. We show that diffusion emulators let particle filters scale to chaotic atmospheric systems with a million variables.","authors":["Ines Duarte"],"venue":"NeurIPS","year":2024,"url":"https://arxiv.org/abs/2401.90002","arxiv_id":"2401.90002","added_at":1767592800}');
INSERT INTO "versions" VALUES(3,0,1,1961259314710451196,'{"id":3,"title":"Sharp Bounds for Gaussian Mixtures","abstract":"We prove sharp inequalities between Hellinger distance and total variation for Gaussian location mixtures, settling the minimax rate of robust estimation.","authors":["Wei Tanaka","Ines Duarte"],"venue":"COLT","year":2023,"url":"https://arxiv.org/abs/2401.90003","arxiv_id":"2401.90003","added_at":1767592800}');
INSERT INTO "versions" VALUES(4,0,1,4391457918608192787,'{"id":4,"title":"Quillnet: Translating Low-Resource Languages","abstract":"Most languages lack parallel text. We present Quillnet, a translation model that learns morphology from dictionaries and grammar books alone.","authors":["Asha Verma"],"venue":"ACL","year":2024,"url":"https://arxiv.org/abs/2401.90004","arxiv_id":"2401.90004","added_at":1767592800}');
INSERT INTO "versions" VALUES(5,0,1,5517982559173498589,'{"id":5,"title":"Grasping Soft Objects with Tactile Feedback","abstract":"Robots crush fruit. We train a gripper policy from tactile sensors that handles deformable objects gently.","authors":["Pavel Novak"],"venue":"CoRL","year":2022,"url":"https://arxiv.org/abs/2401.90005","arxiv_id":"2401.90005","added_at":1767592800}');
INSERT INTO "versions" VALUES(6,0,1,2247191763041851677,'{"id":6,"title":"Auditing Recommender Fairness","abstract":"We audit exposure disparities among sellers in marketplace recommenders, using counterfactual logging.","authors":["Lena Fischer"],"venue":"ICML","year":2022,"url":"https://arxiv.org/abs/2401.90006","arxiv_id":"2401.90006","added_at":1767592800}');
INSERT INTO "versions" VALUES(7,0,1,5461584522763391641,'{"id":7,"title":"Twin","doi":"10.1000/x","arxiv_id":"2401.00001","added_at":1767592800}');
INSERT INTO "versions" VALUES(9,0,0,7445113937500002148,'{"id":9,"title":"Soon Gone","listed":false,"added_at":1767592800}');
INSERT INTO "versions" VALUES(10,100,1,7606016917574964120,'{"id":10,"title":"Our Own Report","abstract":"We count ducks.","guild_id":100,"added_at":1767592800}');
INSERT INTO "versions" VALUES(2,100,1,7361239959013474268,'{"id":2,"title":"A Corrected Title","abstract":"Weather forecasts need data assimilation. We show that diffusion emulators let particle filters scale to chaotic atmospheric systems with a million variables.","authors":["Ines Duarte"],"venue":"NeurIPS","year":2024,"url":"https://arxiv.org/abs/2401.90002","arxiv_id":"2401.90002","guild_id":100,"added_at":1767592800}');
CREATE TABLE votes (
    guild_id INTEGER NOT NULL,
    paper_id INTEGER NOT NULL REFERENCES papers,
    user_id INTEGER NOT NULL,
    PRIMARY KEY (guild_id, paper_id, user_id)
) STRICT;
INSERT INTO "votes" VALUES(100,3,130);
INSERT INTO "votes" VALUES(100,3,120);
CREATE INDEX papers_by_merge ON papers (merged_into) WHERE merged_into IS NOT NULL;
CREATE UNIQUE INDEX records_by_source ON records (source_id, digest);
CREATE INDEX records_by_paper ON records (paper_id);
CREATE INDEX versions_by_stamp ON versions (stamp) WHERE listed;
CREATE INDEX versions_by_guild ON versions (guild_id, listed, paper_id);
CREATE INDEX versions_untitled ON versions (guild_id) WHERE listed AND json_extract(data, '$.title_derived');
CREATE INDEX digests_by_guild ON digests (guild_id);
CREATE INDEX posts_pending ON posts (retry_at) WHERE state = 'pending';
CREATE INDEX posts_by_guild ON posts (guild_id);
CREATE INDEX posts_by_day ON posts (channel_id, id) WHERE extra = 0;
CREATE INDEX posted_papers_by_guild ON posted_papers (guild_id, paper_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('papers',10);
INSERT INTO "sqlite_sequence" VALUES('posts',1);
INSERT INTO "sqlite_sequence" VALUES('follows',1);
COMMIT;
