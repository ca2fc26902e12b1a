-- The release's transcripts.db as SQL, with the repository's path changed to /srv/shop.
-- SQLite derives the full-text tables' own storage from the rows below.
PRAGMA journal_mode = wal;
PRAGMA user_version = 1;
CREATE TABLE sources (
    key TEXT PRIMARY KEY, stamp TEXT, offset INTEGER, opening INTEGER, cwd TEXT, session TEXT,
    skipped TEXT
);
CREATE TABLE turns (
    number INTEGER PRIMARY KEY, source TEXT, session TEXT, agent TEXT, role TEXT, time TEXT,
    text TEXT
);
CREATE TABLE touched (session TEXT, path TEXT, UNIQUE (session, path));
CREATE INDEX turns_by_session ON turns (session, number, time, agent);
CREATE VIRTUAL TABLE terms USING fts5(title, labels, body, tokenize='porter ascii');
CREATE VIRTUAL TABLE spellings USING fts5(title, labels, body, content=terms, tokenize=ascii, detail=none, columnsize=0);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(spellings, row);
INSERT INTO sources VALUES ('claude/shop/s1.jsonl', '570 1798218411982045320 ''''', 570, 1986393271, '"/srv/shop"', 's1', '{"unreadable_lines": 1}');
INSERT INTO sources VALUES ('codex/rollout-1-t1.jsonl', '225 1798218411982276726 ''''', 225, 1745709375, '"/srv/shop"', 't1', '{}');
INSERT INTO sources VALUES ('kimi/k1', '264 1798218411982722566 ''/srv/shop''', 264, 531095327, '"/srv/shop"', 'k1', '{}');
INSERT INTO turns VALUES (1, 'claude/shop/s1.jsonl', 's1', 'claude-code', 'user', '2026-12-01T10:00:00.000+00:00', 'Why does the café''s pool leak?');
INSERT INTO turns VALUES (2, 'claude/shop/s1.jsonl', 's1', 'claude-code', 'assistant', '2026-12-01T10:02:00.000+00:00', 'It leaks because openCursor never closes.
Fixed.');
INSERT INTO turns VALUES (3, 'codex/rollout-1-t1.jsonl', 't1', 'codex', 'user', '2026-12-02T10:00:00.000+00:00', '连接池 needs retries');
INSERT INTO turns VALUES (5, 'kimi/k1', 'k1', 'kimi', 'user', '2026-12-03T10:00:00.000+00:00', 'Shrink the pool.');
INSERT INTO touched VALUES ('s1', 'src/pool.py');
INSERT INTO terms (terms, rank) VALUES ('automerge', 16);
INSERT INTO terms (rowid, title, labels, body) VALUES (1, '', '', 'why does the cafe s pool leak');
INSERT INTO terms (rowid, title, labels, body) VALUES (2, '', '', 'It leaks because open Cursor never closes.
Fixed. opencursor');
INSERT INTO terms (rowid, title, labels, body) VALUES (3, '', '', '连接 接池 needs retries 连 接 池');
INSERT INTO terms (rowid, title, labels, body) VALUES (5, '', '', 'Shrink the pool.');
INSERT INTO spellings (spellings, rank) VALUES ('automerge', 16);
INSERT INTO spellings (rowid, title, labels, body) VALUES (1, '', '', 'why does the cafe s pool leak');
INSERT INTO spellings (rowid, title, labels, body) VALUES (2, '', '', 'It leaks because open Cursor never closes.
Fixed. opencursor');
INSERT INTO spellings (rowid, title, labels, body) VALUES (3, '', '', '连接 接池 needs retries 连 接 池');
INSERT INTO spellings (rowid, title, labels, body) VALUES (5, '', '', 'Shrink the pool.');
