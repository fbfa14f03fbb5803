BEGIN TRANSACTION;
CREATE TABLE actions (
	"key" TEXT NOT NULL, 
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	name TEXT NOT NULL, 
	time DOUBLE NOT NULL, 
	result JSON, 
	user TEXT, 
	PRIMARY KEY ("key")
);
INSERT INTO "actions" VALUES('34adfbb348abcc5cebee8035ae1f9ae0','ferry','done','book',1.79908332260916328437e+09,'{"variables": {"map": "https://bot.example/go/c18523185e527a37dc761766e2d4b4c46f9d8b7b354fd9d17d06ce1561a2eda5?to=https%3A%2F%2Fferry.example%2Fmap"}, "replies": [], "contexts": {}, "jump": null, "next": null, "restart": false, "aside": false, "handoff": false, "value": null, "later": [{"seconds": 3600.0, "at": null, "replies": ["The ferry to Capri is boarding."], "intent": null, "node": null, "slots": {}, "every": null, "daily": null, "days": [0, 1, 2, 3, 4, 5, 6], "until": null, "name": "boarding", "if_silent": false}], "remember": {"island": "Capri"}, "entities": {}, "records": [{"kind": "crossing", "value": {"seats": 2}, "key": "Capri", "user": "", "time": 0.0}], "feedback": null, "rated": null, "forget": false}','5a44bef255d09be2d3debd6e33d08076');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE attachments (
	"key" TEXT NOT NULL, 
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	user TEXT, 
	time DOUBLE NOT NULL, 
	kind TEXT NOT NULL, 
	content JSON NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "attachments" VALUES('c18523185e527a37dc761766e2d4b4c4','ferry','done','5a44bef255d09be2d3debd6e33d08076',1.79908332262653899188e+09,'link','{"later": {"node": "sent", "slots": {}}, "turn": 3, "channel": "python"}');
CREATE TABLE chats (
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	user TEXT NOT NULL, 
	channel TEXT NOT NULL, 
	address JSON, 
	closed BOOLEAN NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (bot, conversation)
);
INSERT INTO "chats" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac','21aaa23df0aa016587ddee458527d116','web','{"room": "90f832fbe2c385cbe4f2a62477e6a7b6", "thread": null, "route": {}}',0,1.79908332094587516784e+09);
CREATE TABLE clocks (
	name TEXT NOT NULL, 
	until DOUBLE NOT NULL, 
	holder TEXT, 
	PRIMARY KEY (name)
);
CREATE TABLE conversations (
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	turns INTEGER NOT NULL, 
	state JSON, 
	lease TEXT, 
	leased_until DOUBLE NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (bot, conversation)
);
INSERT INTO "conversations" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac',1,'{"started": true, "turns": 1, "variables": {"fare": 4}, "said": [{"text": "Ferries leave on the hour."}], "context": {"agent": "Ferries leave on the hour.", "intent": "timetable", "language": "en"}}',NULL,0.0,1.7990833210390930176e+09);
INSERT INTO "conversations" VALUES('ferry','done',3,'{"started": true, "turns": 3, "completed": {"node": "book", "answered": ["island", "seats"], "before": {"map": null}, "acted": true}, "variables": {"fare": 4, "island": "Capri", "seats": 2, "map": "https://bot.example/go/c18523185e527a37dc761766e2d4b4c46f9d8b7b354fd9d17d06ce1561a2eda5?to=https%3A%2F%2Fferry.example%2Fmap"}, "spent": ["island", "seats"], "said": [{"text": "That is 8 euros."}], "events": [{"kind": "action", "name": "book", "time": 1799056802.0}], "context": {"agent": "That is 8 euros.", "intent": "book", "slots": [{"start": 16, "end": 21, "slot": "island", "value": "Capri", "entity": "island"}, {"start": 0, "end": 1, "slot": "seats", "value": 2, "entity": "number"}], "request": {"island": "Capri", "seats": 2}, "language": "en"}}',NULL,0.0,1.79908332263553667066e+09);
INSERT INTO "conversations" VALUES('ferry','open',1,'{"started": true, "turns": 1, "form": {"node": "book", "asking": "seats", "answered": ["island"]}, "variables": {"fare": 4, "island": "Elba"}, "said": [{"text": "How many seats?"}], "context": {"agent": "How many seats?", "intent": "book", "requested": ["seats"], "slots": [{"start": 18, "end": 22, "slot": "island", "value": "Elba", "entity": "island"}], "request": {"island": "Elba"}, "language": "en"}}',NULL,0.0,1.79908332268491697315e+09);
INSERT INTO "conversations" VALUES('ferry','lost',3,'{"started": true, "turns": 3, "variables": {"fare": 4}, "said": [{"text": "I only know about ferries."}, {"text": "I am sorry that I cannot help with this. You may need to speak to a person."}], "context": {"agent": "I am sorry that I cannot help with this. You may need to speak to a person.", "language": "en"}}',NULL,0.0,1.79908332273013710968e+09);
CREATE TABLE erasures (
	mark BIGINT NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (mark)
);
INSERT INTO "erasures" VALUES(4277294419,1.79908332593363451956e+09);
INSERT INTO "erasures" VALUES(43536197,1.79908332593363451956e+09);
CREATE TABLE findings (
	name TEXT NOT NULL, 
	made DOUBLE NOT NULL, 
	time DOUBLE, 
	body BLOB NOT NULL, 
	PRIMARY KEY (name)
);
CREATE TABLE graphs (
	bot TEXT NOT NULL, 
	version TEXT NOT NULL, 
	vertices JSON NOT NULL, 
	PRIMARY KEY (bot, version)
);
INSERT INTO "graphs" VALUES('ferry','030857525cb2','[{"name": "book", "coordinate": [1], "form": true}, {"name": "timetable", "coordinate": [2]}, {"name": "status", "coordinate": [3]}, {"name": "resend", "coordinate": [3, 1], "jump": "sent"}, {"name": "sent", "coordinate": [4]}, {"name": "puzzled", "coordinate": [5], "sink": true}]');
INSERT INTO "graphs" VALUES('ferry','b9717d27305d','[{"name": "book", "coordinate": [1], "form": true}, {"name": "timetable", "coordinate": [2]}, {"name": "status", "coordinate": [3]}, {"name": "resend", "coordinate": [3, 1], "jump": "sent"}, {"name": "sent", "coordinate": [4]}, {"name": "puzzled", "coordinate": [5], "sink": true}]');
CREATE TABLE labels (
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	judge TEXT NOT NULL, 
	verdict BOOLEAN, 
	made DOUBLE NOT NULL, 
	time DOUBLE, 
	PRIMARY KEY (bot, conversation, judge)
);
INSERT INTO "labels" VALUES('ferry','lost','judge',1,1.79908332275491476054e+09,1799056802.0);
INSERT INTO "labels" VALUES('ferry','done','judge',0,1.799083322763053894e+09,1799056802.0);
CREATE TABLE lanes (
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	box TEXT NOT NULL, 
	account TEXT NOT NULL, 
	added BIGINT NOT NULL, 
	done BIGINT NOT NULL, 
	part INTEGER NOT NULL, 
	tries INTEGER NOT NULL, 
	due DOUBLE, 
	holder TEXT, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (bot, conversation, box)
);
INSERT INTO "lanes" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac','inbox','ferry on web',1799083320953,1799083320953,0,0,NULL,NULL,1.79908332095241808891e+09);
INSERT INTO "lanes" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac','outbox','ferry on web',1799083320956,1799083320956,0,0,NULL,NULL,1.79908332106656408309e+09);
CREATE TABLE lessons (
	bot TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	user TEXT, 
	time DOUBLE NOT NULL, 
	line TEXT, 
	intent TEXT, 
	language TEXT, 
	reply TEXT, 
	release TEXT, 
	PRIMARY KEY (bot, "key")
);
INSERT INTO "lessons" VALUES('ferry','33545049fc04beaefb34438b','lost','06501e89d5bab59c6f6d246cf7309c32',1.79908332337660336491e+09,'departure board','timetable','en',NULL,'926b09da5da81b4a');
INSERT INTO "lessons" VALUES('ferry','6bdbbbd31109f3ad3bef409e','lost','06501e89d5bab59c6f6d246cf7309c32',1.79908332589636254313e+09,'sailing hours','timetable','en',NULL,NULL);
CREATE TABLE letters (
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	box TEXT NOT NULL, 
	number BIGINT NOT NULL, 
	"key" TEXT NOT NULL, 
	body JSON, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (bot, conversation, box, number), 
	CONSTRAINT one_letter_per_key UNIQUE (bot, conversation, box, "key")
);
INSERT INTO "letters" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac','inbox',1799083320953,'f4ccef5d4373575cf1e0080adb802015',NULL,1.79908332095241808891e+09);
INSERT INTO "letters" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac','outbox',1799083320955,'said f4ccef5d4373575cf1e0080adb802015','{"said": {"text": "when do ferries leave", "id": "a1"}}',1.79908332095489335066e+09);
INSERT INTO "letters" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac','outbox',1799083320956,'f4ccef5d4373575cf1e0080adb802015','{"turn": 1, "replies": [{"text": "I am the ferry''s automated assistant.", "buttons": []}, {"text": "Ferries leave on the hour.", "buttons": []}], "receipts": []}',1.79908332105107021331e+09);
CREATE TABLE linked (
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	user TEXT, 
	language TEXT NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (bot, conversation)
);
CREATE TABLE memories (
	user TEXT NOT NULL, 
	bot TEXT NOT NULL, 
	conversation TEXT, 
	content JSON NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (user, bot)
);
INSERT INTO "memories" VALUES('5a44bef255d09be2d3debd6e33d08076','ferry',NULL,'{"island": "Capri"}',1799056802.0);
CREATE TABLE notices (
	"key" TEXT NOT NULL, 
	bot TEXT NOT NULL, 
	conversation TEXT, 
	language TEXT NOT NULL, 
	time DOUBLE NOT NULL, 
	content JSON NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE records (
	id TEXT NOT NULL, 
	bot TEXT NOT NULL, 
	user TEXT NOT NULL, 
	conversation TEXT, 
	kind TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	value JSON, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "records" VALUES('00000.f31ddb067aa7759bc112650b','ferry','5a44bef255d09be2d3debd6e33d08076',NULL,'crossing','Capri','{"seats": 2}',1799056802.0);
CREATE TABLE releases (
	id TEXT NOT NULL, 
	bot TEXT NOT NULL, 
	made DOUBLE NOT NULL, 
	examples INTEGER NOT NULL, 
	cuts JSON NOT NULL, 
	"before" TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "releases" VALUES('926b09da5da81b4a','ferry',1.79908332582225227356e+09,1,'{"sentences.yml": [[247, 55, "054ba110f12381d5", 27, 49]]}','893821e93e1172210b59859c');
CREATE TABLE scheduled (
	id TEXT NOT NULL, 
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	name TEXT, 
	due DOUBLE NOT NULL, 
	claimed_until DOUBLE NOT NULL, 
	"after" INTEGER NOT NULL, 
	user TEXT, 
	channel TEXT, 
	content JSON NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "scheduled" VALUES('0000000003.000.bf4103bdde845850b9ed4b93','ferry','done','boarding',1799060402.0,0.0,3,'5a44bef255d09be2d3debd6e33d08076','python','{"seconds": 3600.0, "at": null, "replies": ["The ferry to Capri is boarding."], "intent": null, "node": null, "slots": {}, "every": null, "daily": null, "days": [0, 1, 2, 3, 4, 5, 6], "until": null, "name": "boarding", "if_silent": false}');
CREATE TABLE secrets (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "secrets" VALUES('pseudonyms','c9e37c4f158b1bc0367f07da2f42192d933beb3d04ca8920637bff253bdb5725');
CREATE TABLE turns (
	bot TEXT NOT NULL, 
	conversation TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	message TEXT, 
	text TEXT NOT NULL, 
	replies JSON NOT NULL, 
	nodes JSON NOT NULL, 
	outcome TEXT, 
	intent TEXT, 
	confidence DOUBLE, 
	slots JSON NOT NULL, 
	entities JSON NOT NULL, 
	ranking JSON NOT NULL, 
	actions JSON NOT NULL, 
	version TEXT, 
	user TEXT, 
	time DOUBLE, 
	channel TEXT, 
	latency_ms DOUBLE, 
	feedback INTEGER, 
	scheduled BOOLEAN NOT NULL, 
	PRIMARY KEY (bot, conversation, number), 
	CONSTRAINT one_turn_per_message UNIQUE (bot, conversation, message)
);
INSERT INTO "turns" VALUES('ferry','web:a7adadb6c5f68433fa59a6d95ff029ac',1,'f4ccef5d4373575cf1e0080adb802015','when do ferries leave','[{"text": "I am the ferry''s automated assistant.", "buttons": []}, {"text": "Ferries leave on the hour.", "buttons": []}]','["timetable"]','answered','timetable',1.0,'[]','[]','[["timetable", 1.0], ["book", 0.0]]','[]','030857525cb2','21aaa23df0aa016587ddee458527d116',1.79908332098478388784e+09,'web',54.23,NULL,0);
INSERT INTO "turns" VALUES('ferry','done',1,'m0','book a ferry to Capri','[{"text": "I am the ferry''s automated assistant.", "buttons": []}, {"text": "How many seats?", "buttons": []}]','["book"]','answered','book',1.0,'[{"start": 16, "end": 21, "slot": "island", "value": "Capri", "entity": "island", "details": null}]','[{"start": 16, "end": 21, "slot": "island", "value": "Capri", "entity": "island", "details": null}]','[["book", 1.0], ["timetable", 0.0]]','[]','030857525cb2','5a44bef255d09be2d3debd6e33d08076',1799056800.0,'python',10.37,NULL,0);
INSERT INTO "turns" VALUES('ferry','done',2,'m1','2','[{"text": "2 to Capri?", "buttons": [{"label": "Yes", "value": "yes"}, {"label": "No", "value": "no"}]}]','["book"]','answered','book',0.9,'[{"start": 0, "end": 1, "slot": "seats", "value": 2, "entity": "number", "details": null}]','[{"start": 0, "end": 1, "slot": "number", "value": 2, "entity": "number", "details": null}]','[["book", 0.9], ["timetable", 0.0194]]','[]','030857525cb2','5a44bef255d09be2d3debd6e33d08076',1799056801.0,'python',2.91,NULL,0);
INSERT INTO "turns" VALUES('ferry','done',3,'m2','yes','[{"text": "That is 8 euros.", "buttons": []}]','["book"]','answered',NULL,0.3521,'[]','[]','[["book", 0.3521], ["timetable", 0.3409]]','[{"name": "book", "variables": {"map": "https://bot.example/go/c18523185e527a37dc761766e2d4b4c46f9d8b7b354fd9d17d06ce1561a2eda5?to=https%3A%2F%2Fferry.example%2Fmap"}, "effects": {"replies": [], "later": [{"seconds": 3600.0, "replies": ["The ferry to Capri is boarding."], "days": [0, 1, 2, 3, 4, 5, 6], "name": "boarding"}], "remember": {"island": "Capri"}, "records": [{"kind": "crossing", "value": {"seats": 2}, "key": "Capri"}]}}]','030857525cb2','5a44bef255d09be2d3debd6e33d08076',1799056802.0,'python',28.45,NULL,0);
INSERT INTO "turns" VALUES('ferry','open',1,'m0','a ferry ticket to Elba please','[{"text": "I am the ferry''s automated assistant.", "buttons": []}, {"text": "How many seats?", "buttons": []}]','["book"]','answered','book',1.0,'[{"start": 18, "end": 22, "slot": "island", "value": "Elba", "entity": "island", "details": null}]','[{"start": 18, "end": 22, "slot": "island", "value": "Elba", "entity": "island", "details": null}]','[["book", 1.0], ["timetable", 0.0]]','[]','030857525cb2','70bf672d5c0a4c9c06572c87310d8d91',1799056800.0,'python',5.54,NULL,0);
INSERT INTO "turns" VALUES('ferry','lost',1,'m0','xqzv plk','[{"text": "I am the ferry''s automated assistant.", "buttons": []}, {"text": "I only know about ferries.", "buttons": []}]','["puzzled"]','fallback',NULL,0.1086,'[]','[]','[["book", 0.1086], ["timetable", 0.0369]]','[]','030857525cb2','06501e89d5bab59c6f6d246cf7309c32',1799056800.0,'python',3.01,-1,0);
INSERT INTO "turns" VALUES('ferry','lost',2,'m1','departure board','[{"text": "I only know about ferries.", "buttons": []}]','["puzzled"]','fallback',NULL,0.2574,'[]','[]','[["timetable", 0.2574], ["book", 0.1961]]','[]','030857525cb2','06501e89d5bab59c6f6d246cf7309c32',1799056801.0,'python',1.75,NULL,0);
INSERT INTO "turns" VALUES('ferry','lost',3,'m2','sailing hours','[{"text": "I only know about ferries.", "buttons": []}, {"text": "I am sorry that I cannot help with this. You may need to speak to a person.", "buttons": [], "handoff": {"reason": "fallbacks"}}]','["puzzled"]','fallback',NULL,0.18,'[]','[]','[["book", 0.18], ["timetable", 0.1094]]','[]','030857525cb2','06501e89d5bab59c6f6d246cf7309c32',1799056802.0,'python',1.8,NULL,0);
CREATE INDEX actions_by_user ON actions (user) WHERE user IS NOT NULL;
CREATE INDEX actions_by_conversation ON actions (bot, conversation);
CREATE INDEX ix_attachments_conversation ON attachments (conversation);
CREATE INDEX ix_attachments_user ON attachments (user);
CREATE INDEX ix_labels_made ON labels (made);
CREATE INDEX ix_lanes_time ON lanes (time);
CREATE INDEX lanes_due ON lanes (box, due);
CREATE INDEX ix_letters_time ON letters (time);
CREATE INDEX ix_memories_conversation ON memories (conversation);
CREATE INDEX records_by_user ON records (user, bot, kind, time);
CREATE INDEX records_by_time ON records (bot, kind, time);
CREATE INDEX records_by_key ON records (bot, kind, "key", time);
CREATE INDEX ix_records_conversation ON records (conversation);
CREATE INDEX scheduled_by_conversation ON scheduled (bot, conversation, due);
CREATE INDEX scheduled_by_due ON scheduled (due);
CREATE INDEX turns_by_user ON turns (user) WHERE user IS NOT NULL;
CREATE INDEX turns_by_bot ON turns (bot, time);
CREATE INDEX turns_by_time ON turns (time);
COMMIT;
