PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE journal_version (version integer primary key, oldest_reader integer not null);
INSERT INTO journal_version VALUES(1,1);
CREATE TABLE cluster_identity (
  only_row integer primary key check (only_row = 1),
  id text not null,
  keyring text not null,
  keyring_digest text not null,
  epoch bigint not null,
  failovers bigint not null default 0
);
INSERT INTO cluster_identity VALUES(1,'6354281a','{"salt":"4eb25d0d69e39e167eaf09e0cd6e7c8b","slots":["lOfBB/YzZyinSc2fDOwuKhfbT5Z5tPqwGuawk0b6PLtTPONHALFI/VqFV133JpBof3op8/boQ8iEPj0ciNL1UVRNE6MHRonlWiLAgX+KF7j0nGnnwT4Diw3w+AU="],"sealedPublicKey":"+YHYRFclkzGralJF57SJ4lQnn4qtRbhPsyRbjmXvIGuPJv3AdfFV/hBH9OPso0hbMfnTF5u8jtlJdoLc1ItYFY8gp2vNNwfZ82UJX+hpjM/jbf0GbeG+561s/eivZPkXhkVxQ+kfMIou/5FPoetmhQUYWewvWS2jQuDm7/dYLdIGyPbj1n94hcGe1EESLrYXmR8TH6aEhXWrgAgaZxZln30Spm0GNIrUPLSQYTFtsCeb1OnpI4XUf+clpMie3fjTzPQdu1xf3qxSMsXOSOTBWjF+","sealedPrivateKey":"C+0DYucv5W6+aBYs7Q5lBWEwUyomUf8Kt6o/AS2FhyXNEEFGAd0GIv5rdZbNt6BB/Q6W0rcqI9lz/h7nB69T7jkgVGrktS/7uzKRu4+FnMRr0N354RNzQ4JiBWPbaKFWKIZQIfJzYP8a5tuGcA3VczK4FIvhlR8htNZvztC/PX8WF9hPchuITwY/MVa0K2RojP2y8hGVmllR9FDXZankdEQo"}','be1944de1175257d361384b9b25ae045f93be2013e9a521ab0e01e1255b4b10f',1798736466531,0);
CREATE TABLE member (
  incarnation text primary key,
  address text not null,
  api text not null,
  version text not null,
  state text not null,
  drained boolean not null,
  keyring_slot text,
  seen_at bigint not null
);
INSERT INTO member VALUES('1378b5a46c350484','127.0.0.1:9433','127.0.0.1:9432','0.1.0','EVICTED',0,'lOfBB/YzZyinSc2fDOwuKhfbT5Z5tPqwGuawk0b6PLtTPONHALFI/VqFV133JpBof3op8/boQ8iEPj0ciNL1UVRNE6MHRonlWiLAgX+KF7j0nGnnwT4Diw3w+AU=',1798736463695);
CREATE TABLE params (
  name text not null,
  version integer not null,
  revision bigint not null,
  body text not null,
  sealed text,
  connection_name text,
  primary key (name, version)
);
INSERT INTO params VALUES('stock_pg_ext',1,1,replace('EXTRACT stock_pg_ext\nUSERIDALIAS stock_pg_src\nEXTTRAIL ./dirdat/stock_pg\nGETTRUNCATES\nDDL INCLUDE MAPPED\nTABLE stock.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('stock_pg_rep',1,1,replace('REPLICAT stock_pg_rep\nUSERIDALIAS stock_pg_tgt\nGETTRUNCATES\nDDL INCLUDE MAPPED\nMAP stock.*, TARGET *.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('stock_my_ext',1,2,replace('EXTRACT stock_my_ext\nUSERIDALIAS stock_my_src\nEXTTRAIL ./dirdat/stock_my\nGETTRUNCATES\nDDL INCLUDE MAPPED\nTABLE stock.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('stock_my_rep',1,2,replace('REPLICAT stock_my_rep\nUSERIDALIAS stock_my_tgt\nGETTRUNCATES\nDDL INCLUDE MAPPED\nMAP stock.*, TARGET "stock_copy".*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('shop_pg_ext',1,3,replace('EXTRACT shop_pg_ext\nUSERIDALIAS shop_pg_src\nEXTTRAIL ./dirdat/shop_pg\nGETTRUNCATES\nDDL INCLUDE MAPPED\nTABLE shop.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('shop_pg_rep',1,3,replace('REPLICAT shop_pg_rep\nUSERIDALIAS shop_pg_tgt\nGETTRUNCATES\nDDL INCLUDE MAPPED\nMAP shop.*, TARGET *.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('shop_my_ext',1,4,replace('EXTRACT shop_my_ext\nUSERIDALIAS shop_my_src\nEXTTRAIL ./dirdat/shop_my\nGETTRUNCATES\nDDL INCLUDE MAPPED\nTABLE shop.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('shop_my_rep',1,4,replace('REPLICAT shop_my_rep\nUSERIDALIAS shop_my_tgt\nGETTRUNCATES\nDDL INCLUDE MAPPED\nMAP shop.*, TARGET "shop_copy".*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('shop_pg_rep',2,5,replace('REPLICAT shop_pg_rep\nUSERIDALIAS shop_pg_tgt\nGETTRUNCATES\nDDL INCLUDE MAPPED, EXCLUDE OBJNAME *.draft\nMAP shop.*, TARGET *.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('shop_my_rep',2,6,replace('REPLICAT shop_my_rep\nUSERIDALIAS shop_my_tgt\nGETTRUNCATES\nDDL INCLUDE MAPPED, EXCLUDE OBJNAME *.draft\nMAP shop.*, TARGET "shop_copy".*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('files',1,7,replace('REPLICAT files\nTARGETDB LIBFILE libggjava.so SET property=dirprm/files.props\nMAP mail.*, TARGET mail.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('files.props',1,7,replace('gg.handlerlist=out\ngg.handler.out.type=filewriter\ngg.handler.out.pathMappingTemplate=/proc/self/cwd/target/upgrade/files/${tableName}\ngg.handler.out.format.fieldDelimiter=,\ngg.handler.out.format.metaColumnsTemplate=${optype},${position}\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('lake',1,7,replace('REPLICAT lake\nTARGETDB LIBFILE libggjava.so SET property=dirprm/lake.props\nMAP mail.*, TARGET mail.*;\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('lake.props',1,7,replace('gg.handlerlist=out\ngg.handler.out.type=iceberg\ngg.handler.out.warehouseLocation=/proc/self/cwd/target/upgrade/lake\n','\n',char(10)),NULL,NULL);
INSERT INTO params VALUES('mail_ext',1,7,replace('EXTRACT mail_ext\nUSERIDALIAS mail\nENCRYPTTRAIL\nEXTTRAIL ./dirdat/mail\nTABLE mail.*;\n','\n',char(10)),NULL,NULL);
CREATE TABLE params_revision (
  only_row integer primary key check (only_row = 1),
  revision bigint not null
);
INSERT INTO params_revision VALUES(1,7);
CREATE TABLE credential (
  alias text primary key,
  sealed text not null
);
CREATE TABLE report (
  line integer primary key,
  subject text not null,
  written_at bigint not null,
  body text not null
);
INSERT INTO report VALUES(1,'mgr',1798736455669,'Node 127.0.0.1:9433 is up: Strait 0.1.0, API on http://127.0.0.1:9432.');
INSERT INTO report VALUES(2,'stock_pg_ext',1798736456524,'Added, with the capture strait_stock_pg_ext_14ff33e8 from source position 0/2AF9.');
INSERT INTO report VALUES(3,'stock_pg_rep',1798736456550,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(4,'stock_pg_ext',1798736456559,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(5,'stock_pg_ext',1798736456726,'Capturing from source position 0/2AF9.');
INSERT INTO report VALUES(6,'stock_pg_rep',1798736456806,'Loading 3 tables (stock.moves, stock.parts, stock.sites) as of 0/2AF9.');
INSERT INTO report VALUES(7,'stock_pg_rep',1798736456847,'ABENDED. VALUE_DOES_NOT_FIT: A value for key (day)=(0000-00-00) does not fit column day of stock.moves: date/time field value out of range: "0000-00-00". The table''s load will begin again. Give the target column a type that holds the source''s values, then START the replicat.');
INSERT INTO report VALUES(8,'stock_my_ext',1798736457177,'Added, with the capture strait_stock_my_ext_7dfe8366 from source position 0/3E81.');
INSERT INTO report VALUES(9,'stock_my_rep',1798736457187,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(10,'stock_my_ext',1798736457198,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(11,'stock_my_ext',1798736457277,'Capturing from source position 0/3E81.');
INSERT INTO report VALUES(12,'stock_my_rep',1798736457352,'Loading 3 tables (stock_copy.moves, stock_copy.parts, stock_copy.sites) as of 0/4A39.');
INSERT INTO report VALUES(13,'stock_my_rep',1798736457379,'ABENDED. TARGET_REJECTED_ROW: The insert of key (day)=(0000-00-00) in stock_copy.moves was refused: CONSTRAINT `moves.day` failed for `stock_copy`.`moves`. The table''s load will begin again. Mend the target table, then START the replicat.');
INSERT INTO report VALUES(14,'stock_pg_rep',1798736457550,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(15,'stock_pg_rep',1798736457695,'Loading 3 tables (stock.moves, stock.parts, stock.sites) as of 0/5209.');
INSERT INTO report VALUES(16,'stock_pg_rep',1798736457737,'ABENDED. VALUE_DOES_NOT_FIT: A value for key (id, day)=(8, 0000-00-00) does not fit column day of stock.parts: date/time field value out of range: "0000-00-00". The table''s load will begin again. Give the target column a type that holds the source''s values, then START the replicat.');
INSERT INTO report VALUES(17,'stock_my_rep',1798736457886,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(18,'stock_my_rep',1798736458019,'Loading 3 tables (stock_copy.moves, stock_copy.parts, stock_copy.sites) as of 0/5DC1.');
INSERT INTO report VALUES(19,'stock_my_rep',1798736458069,'ABENDED. TARGET_REJECTED_ROW: The insert of key (id)=(8) in stock_copy.parts was refused: CONSTRAINT `parts.day` failed for `stock_copy`.`parts`. The table''s load will begin again. Mend the target table, then START the replicat.');
INSERT INTO report VALUES(20,'shop_pg_ext',1798736458359,'Added, with the capture strait_shop_pg_ext_2f23d9fd from source position 0/A7F9.');
INSERT INTO report VALUES(21,'shop_pg_rep',1798736458370,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(22,'shop_pg_ext',1798736458377,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(23,'shop_pg_ext',1798736458461,'Capturing from source position 0/A7F9.');
INSERT INTO report VALUES(24,'shop_pg_rep',1798736458496,'Loading 7 tables (shop.brand, shop.item, shop.ledger, shop.note, shop.price, ...) as of 0/A7F9.');
INSERT INTO report VALUES(25,'shop_pg_rep',1798736458568,'Loaded 9 rows as of 0/A7F9.');
INSERT INTO report VALUES(26,'shop_my_ext',1798736458858,'Added, with the capture strait_shop_my_ext_400ab813 from source position 0/D2F1.');
INSERT INTO report VALUES(27,'shop_my_rep',1798736458867,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(28,'shop_my_ext',1798736458871,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(29,'shop_my_ext',1798736458939,'Capturing from source position 0/D2F1.');
INSERT INTO report VALUES(30,'shop_my_rep',1798736458985,'Loading 7 tables (shop_copy.brand, shop_copy.item, shop_copy.ledger, shop_copy.note, shop_copy.price, ...) as of 0/DEA9.');
INSERT INTO report VALUES(31,'shop_my_rep',1798736459048,'Loaded 9 rows as of 0/DEA9.');
INSERT INTO report VALUES(32,'shop_my_rep',1798736459322,'Stopped.');
INSERT INTO report VALUES(33,'shop_pg_rep',1798736459324,'Stopped.');
INSERT INTO report VALUES(34,'shop_pg_rep',1798736460144,'Started with version 2 of its parameters.');
INSERT INTO report VALUES(35,'shop_pg_rep',1798736460307,'Table shop.draft was no longer captured when it was to be loaded, so it is left out.');
INSERT INTO report VALUES(36,'shop_pg_rep',1798736460316,'Table shop.promo was dropped on the source at 0/11940. The target keeps shop.promo and its rows; DDLOPTIONS APPLYDROPS would drop a mirror.');
INSERT INTO report VALUES(37,'shop_pg_rep',1798736460354,'Applied ALTER TABLE shop.price RENAME TO shop.price_before at 0/128E0.');
INSERT INTO report VALUES(38,'shop_pg_rep',1798736460365,'Applied ALTER TABLE shop.price_next RENAME TO shop.price at 0/128E0.');
INSERT INTO report VALUES(39,'shop_pg_rep',1798736460377,'ABENDED. SCHEMA_CHANGED: The target refused ALTER TABLE shop.note RENAME TO shop.memo. Error 42P07: relation "memo" already exists. Source position 0/128E0; nothing of that transaction was applied. Mend the target so that it takes ALTER TABLE shop.note RENAME TO memo, or make the change yourself; or pass it with DDLERROR, then START the replicat.');
INSERT INTO report VALUES(40,'shop_my_rep',1798736460517,'Started with version 2 of its parameters.');
INSERT INTO report VALUES(41,'shop_my_rep',1798736460686,'Table shop.draft was no longer captured when it was to be loaded, so it is left out.');
INSERT INTO report VALUES(42,'shop_my_rep',1798736460696,'Table shop.promo was dropped on the source at 0/11940. The target keeps shop_copy.promo and its rows; DDLOPTIONS APPLYDROPS would drop a mirror.');
INSERT INTO report VALUES(43,'shop_my_rep',1798736460751,'Applied ALTER TABLE shop_copy.price RENAME TO shop_copy.price_before at 0/128E0.');
INSERT INTO report VALUES(44,'shop_my_rep',1798736460768,'Applied ALTER TABLE shop_copy.price_next RENAME TO shop_copy.price at 0/128E0.');
INSERT INTO report VALUES(45,'shop_my_rep',1798736460783,'ABENDED. SCHEMA_CHANGED: The target refused ALTER TABLE shop_copy.note RENAME TO shop_copy.memo. Error 1050, 42S01: Table ''memo'' already exists. Source position 0/128E0; nothing of that transaction was applied. Mend the target so that it takes rename table `shop_copy`.`note` to `shop_copy`.`memo`, or make the change yourself; or pass it with DDLERROR, then START the replicat.');
INSERT INTO report VALUES(46,'mail_ext',1798736461125,'Added, with the capture strait_mail_ext_44487c96 from source position 0/1B969.');
INSERT INTO report VALUES(47,'files',1798736461151,'REPLICAT files added. It reads trail mail from event 1, or from its checkpoint if it has had one.');
INSERT INTO report VALUES(48,'lake',1798736461158,'REPLICAT lake added. It reads trail mail from event 1, or from its checkpoint if it has had one.');
INSERT INTO report VALUES(49,'mail_ext',1798736461169,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(50,'mail_ext',1798736461205,'Capturing from source position 0/1B969.');
INSERT INTO report VALUES(51,'files',1798736461644,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(52,'files',1798736461661,'Files are written below /proc/self/cwd/target/upgrade/files.');
INSERT INTO report VALUES(53,'lake',1798736461683,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(54,'lake',1798736462179,'Tables are written to the Iceberg catalog at file:///proc/self/cwd/target/upgrade/lake, and the checkpoint to strait.checkpoint_6354281a_lake.');
INSERT INTO report VALUES(55,'files',1798736463978,'Stopped.');
INSERT INTO report VALUES(56,'lake',1798736463994,'Stopped.');
INSERT INTO report VALUES(57,'mail_ext',1798736464138,'Stopped.');
INSERT INTO report VALUES(58,'mail_ext',1798736464153,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(59,'mail_ext',1798736464238,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(60,'mail_ext',1798736464264,'Stopped.');
INSERT INTO report VALUES(61,'mail_ext',1798736464274,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(62,'mail_ext',1798736464312,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(63,'mail_ext',1798736464336,'Stopped.');
INSERT INTO report VALUES(64,'mail_ext',1798736464346,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(65,'mail_ext',1798736464384,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(66,'mail_ext',1798736464424,'Stopped.');
INSERT INTO report VALUES(67,'mail_ext',1798736464437,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(68,'mail_ext',1798736464470,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(69,'mail_ext',1798736464496,'Stopped.');
INSERT INTO report VALUES(70,'mail_ext',1798736464509,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(71,'mail_ext',1798736464550,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(72,'mail_ext',1798736464590,'Stopped.');
INSERT INTO report VALUES(73,'mail_ext',1798736464602,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(74,'mail_ext',1798736464640,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(75,'mail_ext',1798736464666,'Stopped.');
INSERT INTO report VALUES(76,'mail_ext',1798736464678,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(77,'mail_ext',1798736464709,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(78,'mail_ext',1798736464731,'Stopped.');
INSERT INTO report VALUES(79,'mail_ext',1798736464744,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(80,'mail_ext',1798736464777,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(81,'mail_ext',1798736464803,'Stopped.');
INSERT INTO report VALUES(82,'mail_ext',1798736464812,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(83,'mail_ext',1798736464848,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(84,'mail_ext',1798736464888,'Stopped.');
INSERT INTO report VALUES(85,'mail_ext',1798736464899,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(86,'mail_ext',1798736464938,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(87,'mail_ext',1798736464997,'Stopped.');
INSERT INTO report VALUES(88,'mail_ext',1798736465007,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(89,'mail_ext',1798736465046,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(90,'mail_ext',1798736465087,'Stopped.');
INSERT INTO report VALUES(91,'mail_ext',1798736465097,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(92,'mail_ext',1798736465132,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(93,'mail_ext',1798736465173,'Stopped.');
INSERT INTO report VALUES(94,'mail_ext',1798736465183,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(95,'mail_ext',1798736465219,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(96,'mail_ext',1798736465241,'Stopped.');
INSERT INTO report VALUES(97,'mail_ext',1798736465251,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(98,'mail_ext',1798736465283,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(99,'mail_ext',1798736465307,'Stopped.');
INSERT INTO report VALUES(100,'mail_ext',1798736465316,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(101,'mail_ext',1798736465349,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(102,'mail_ext',1798736465375,'Stopped.');
INSERT INTO report VALUES(103,'mail_ext',1798736465384,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(104,'mail_ext',1798736465418,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(105,'mail_ext',1798736465440,'Stopped.');
INSERT INTO report VALUES(106,'mail_ext',1798736465450,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(107,'mail_ext',1798736465487,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(108,'mail_ext',1798736465528,'Stopped.');
INSERT INTO report VALUES(109,'mail_ext',1798736465537,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(110,'mail_ext',1798736465583,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(111,'mail_ext',1798736465614,'Stopped.');
INSERT INTO report VALUES(112,'mail_ext',1798736465630,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(113,'mail_ext',1798736465662,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(114,'mail_ext',1798736465687,'Stopped.');
INSERT INTO report VALUES(115,'mail_ext',1798736465699,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(116,'mail_ext',1798736465742,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(117,'mail_ext',1798736465773,'Stopped.');
INSERT INTO report VALUES(118,'mail_ext',1798736465789,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(119,'mail_ext',1798736465824,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(120,'mail_ext',1798736465844,'Stopped.');
INSERT INTO report VALUES(121,'mail_ext',1798736465856,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(122,'mail_ext',1798736465888,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(123,'mail_ext',1798736465914,'Stopped.');
INSERT INTO report VALUES(124,'mail_ext',1798736465923,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(125,'mail_ext',1798736465967,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(126,'mail_ext',1798736466000,'Stopped.');
INSERT INTO report VALUES(127,'mail_ext',1798736466008,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(128,'mail_ext',1798736466047,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(129,'mail_ext',1798736466078,'Stopped.');
INSERT INTO report VALUES(130,'mail_ext',1798736466087,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(131,'mail_ext',1798736466121,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(132,'mail_ext',1798736466145,'Stopped.');
INSERT INTO report VALUES(133,'mail_ext',1798736466155,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(134,'mail_ext',1798736466187,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(135,'mail_ext',1798736466210,'Stopped.');
INSERT INTO report VALUES(136,'mail_ext',1798736466219,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(137,'mail_ext',1798736466252,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(138,'mail_ext',1798736466275,'Stopped.');
INSERT INTO report VALUES(139,'mail_ext',1798736466287,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(140,'mail_ext',1798736466355,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(141,'mail_ext',1798736466406,'Stopped.');
INSERT INTO report VALUES(142,'mail_ext',1798736466421,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(143,'mail_ext',1798736466465,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(144,'mail_ext',1798736466511,'Stopped.');
INSERT INTO report VALUES(145,'mail_ext',1798736466524,'Started with version 1 of its parameters.');
INSERT INTO report VALUES(146,'mail_ext',1798736466582,'Capturing from source position 0/1C909.');
INSERT INTO report VALUES(147,'shop_pg_rep',1798736466781,'REPLICAT shop_pg_rep will reload 1 table (shop.brand) at its next START.');
INSERT INTO report VALUES(148,'shop_pg_ext',1798736467198,'Stopped.');
INSERT INTO report VALUES(149,'shop_my_ext',1798736467226,'Stopped.');
INSERT INTO report VALUES(150,'stock_pg_ext',1798736467259,'Stopped.');
INSERT INTO report VALUES(151,'stock_my_ext',1798736467289,'Stopped.');
INSERT INTO report VALUES(152,'mail_ext',1798736467318,'Stopped.');
CREATE TABLE discarded (
  line integer primary key,
  subject text not null,
  id text not null,
  written_at bigint not null,
  chars bigint not null,
  body text not null,
  unique (subject, id)
);
CREATE TABLE discarded_total (
  subject text primary key,
  records bigint not null,
  chars bigint not null
);
CREATE TABLE run (
  line integer primary key,
  subject text not null,
  id text not null,
  parent text,
  step text,
  request text not null,
  status text not null,
  started_at bigint not null,
  ended_at bigint,
  inserted bigint not null default 0,
  updated bigint not null default 0,
  deleted bigint not null default 0,
  rejected bigint not null default 0,
  error text,
  unique (subject, id)
);
CREATE TABLE token (
  name text primary key,
  role text not null,
  hash text not null,
  added_at bigint not null,
  added_by text not null
);
CREATE TABLE capture_state (
  capture text not null,
  subject text not null,
  csn bigint not null,
  body text not null,
  primary key (capture, subject, csn)
);
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',11000,'{"csn":11001,"detail":"0-1-11;1;4;1798736455;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','selection',11000,'{"csn":11000,"selection":{"included":[{"catalog":null,"schema":{"text":"stock","quoted":false},"table":{"text":"*","quoted":false}}],"excluded":[]},"joining":[]}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log table 2974092260157078302',11000,'{"id":2974092260157078302,"name":{"schema":"stock","name":"moves"},"columns":[{"name":"day","type":{"base":"DATE","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":11001}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log table 3166822176902135971',11000,'{"id":3166822176902135971,"name":{"schema":"stock","name":"parts"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"day","type":{"base":"DATE","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"day","role":"PLAIN","parts":[{"column":"day","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":11001}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log table 2807097866154875197',11000,'{"id":2807097866154875197,"name":{"schema":"stock","name":"sites"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"name","type":{"base":"VARCHAR","length":20,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"name","role":"UNIQUE","parts":[{"column":"name","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":11001}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',16000,'{"csn":16001,"detail":"0-1-16;1;4;1798736455;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','selection',16000,'{"csn":16000,"selection":{"included":[{"catalog":null,"schema":{"text":"stock","quoted":false},"table":{"text":"*","quoted":false}}],"excluded":[]},"joining":[]}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log table 2974092260157078302',16000,'{"id":2974092260157078302,"name":{"schema":"stock","name":"moves"},"columns":[{"name":"day","type":{"base":"DATE","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":16001}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log table 3166822176902135971',16000,'{"id":3166822176902135971,"name":{"schema":"stock","name":"parts"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"day","type":{"base":"DATE","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"day","role":"PLAIN","parts":[{"column":"day","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":16001}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log table 2807097866154875197',16000,'{"id":2807097866154875197,"name":{"schema":"stock","name":"sites"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"name","type":{"base":"VARCHAR","length":20,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"name","role":"UNIQUE","parts":[{"column":"name","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":16001}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',21000,'{"csn":21001,"detail":"0-1-21;1;7695;1798736457;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',43000,'{"csn":43001,"detail":"0-1-43;1;21693;1798736458;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',43000,'{"csn":43001,"detail":"0-1-43;1;4;1798736455;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','selection',43000,'{"csn":43000,"selection":{"included":[{"catalog":null,"schema":{"text":"shop","quoted":false},"table":{"text":"*","quoted":false}}],"excluded":[]},"joining":[]}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 3425114196309382556',43000,'{"id":3425114196309382556,"name":{"schema":"shop","name":"brand"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2758764845141117675',43000,'{"id":2758764845141117675,"name":{"schema":"shop","name":"item"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"name","type":{"base":"TEXT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 3287204579235004634',43000,'{"id":3287204579235004634,"name":{"schema":"shop","name":"ledger"},"columns":[{"name":"n","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2997118682080011466',43000,'{"id":2997118682080011466,"name":{"schema":"shop","name":"note"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2855674752322392114',43000,'{"id":2855674752322392114,"name":{"schema":"shop","name":"price"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2730216271233585458',43000,'{"id":2730216271233585458,"name":{"schema":"shop","name":"price_next"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 3092812961781210653',43000,'{"id":3092812961781210653,"name":{"schema":"shop","name":"promo"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','barrier',43001,'barrier');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',54000,'{"csn":54001,"detail":"0-1-54;1;4;1798736455;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','selection',54000,'{"csn":54000,"selection":{"included":[{"catalog":null,"schema":{"text":"shop","quoted":false},"table":{"text":"*","quoted":false}}],"excluded":[]},"joining":[]}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 3425114196309382556',54000,'{"id":3425114196309382556,"name":{"schema":"shop","name":"brand"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2758764845141117675',54000,'{"id":2758764845141117675,"name":{"schema":"shop","name":"item"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"name","type":{"base":"TEXT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 3287204579235004634',54000,'{"id":3287204579235004634,"name":{"schema":"shop","name":"ledger"},"columns":[{"name":"n","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2997118682080011466',54000,'{"id":2997118682080011466,"name":{"schema":"shop","name":"note"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2855674752322392114',54000,'{"id":2855674752322392114,"name":{"schema":"shop","name":"price"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2730216271233585458',54000,'{"id":2730216271233585458,"name":{"schema":"shop","name":"price_next"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 3092812961781210653',54000,'{"id":3092812961781210653,"name":{"schema":"shop","name":"promo"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',55000,'{"csn":55001,"detail":"0-1-55;1;25541;1798736458;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','barrier',64001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',67000,'{"csn":67001,"detail":"0-1-67;1;54033;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',67000,'{"csn":67001,"detail":"0-1-67;1;54033;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',70000,'{"csn":70001,"detail":"0-1-70;1;55679;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2544853183033885783',70000,'{"id":2544853183033885783,"name":{"schema":"shop","name":"draft"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":0}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',70000,'{"csn":70001,"detail":"0-1-70;1;55679;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2544853183033885783',70000,'{"id":2544853183033885783,"name":{"schema":"shop","name":"draft"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":0}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',72000,'{"csn":72001,"detail":"0-1-72;1;56057;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 3092812961781210653',72000,'');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',72000,'{"csn":72001,"detail":"0-1-72;1;56057;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 3092812961781210653',72000,'');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',73000,'{"csn":73001,"detail":"0-1-73;1;56219;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2758764845141117675',73000,'{"id":2758764845141117675,"name":{"schema":"shop","name":"item"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"name","type":{"base":"TEXT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"serial_no","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":true,"attributes":"AUTO_INCREMENT"}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"serial_no","role":"UNIQUE","parts":[{"column":"serial_no","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',73000,'{"csn":73001,"detail":"0-1-73;1;56219;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2758764845141117675',73000,'{"id":2758764845141117675,"name":{"schema":"shop","name":"item"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"name","type":{"base":"TEXT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"serial_no","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":true,"attributes":"AUTO_INCREMENT"}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"serial_no","role":"UNIQUE","parts":[{"column":"serial_no","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',74000,'{"csn":74001,"detail":"0-1-74;1;56402;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2758764845141117675',74000,'{"id":2758764845141117675,"name":{"schema":"shop","name":"item"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"title","type":{"base":"TEXT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"serial_no","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":true,"attributes":"AUTO_INCREMENT"}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"serial_no","role":"UNIQUE","parts":[{"column":"serial_no","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',74000,'{"csn":74001,"detail":"0-1-74;1;56402;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2758764845141117675',74000,'{"id":2758764845141117675,"name":{"schema":"shop","name":"item"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"title","type":{"base":"TEXT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"serial_no","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":true,"attributes":"AUTO_INCREMENT"}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]},{"name":"serial_no","role":"UNIQUE","parts":[{"column":"serial_no","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',76000,'{"csn":76001,"detail":"0-1-76;1;56833;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2730216271233585458',76000,'{"id":2730216271233585458,"name":{"schema":"shop","name":"price"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2997118682080011466',76000,'{"id":2997118682080011466,"name":{"schema":"shop","name":"memo"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2855674752322392114',76000,'{"id":2855674752322392114,"name":{"schema":"shop","name":"price_before"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":54001}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',78000,'{"csn":78001,"detail":"0-1-78;1;57241;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log table 2544853183033885783',78000,'');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',76000,'{"csn":76001,"detail":"0-1-76;1;56833;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2730216271233585458',76000,'{"id":2730216271233585458,"name":{"schema":"shop","name":"price"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2997118682080011466',76000,'{"id":2997118682080011466,"name":{"schema":"shop","name":"memo"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2855674752322392114',76000,'{"id":2855674752322392114,"name":{"schema":"shop","name":"price_before"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":43001}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',78000,'{"csn":78001,"detail":"0-1-78;1;57241;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log table 2544853183033885783',78000,'');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',79000,'{"csn":79001,"detail":"0-1-79;1;57403;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','barrier',79001,'barrier');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',79000,'{"csn":79001,"detail":"0-1-79;1;57403;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','barrier',79001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',79000,'{"csn":79001,"detail":"0-1-79;1;57403;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',79000,'{"csn":79001,"detail":"0-1-79;1;57403;1798736459;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','barrier',81001,'barrier');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','barrier',86001,'barrier');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','barrier',92001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',113000,'{"csn":113001,"detail":"0-1-113;1;140770;1798736460;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',113000,'{"csn":113001,"detail":"0-1-113;1;140770;1798736460;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','log reached',113000,'{"csn":113001,"detail":"0-1-113;1;4;1798736455;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','selection',113000,'{"csn":113000,"selection":{"included":[{"catalog":null,"schema":{"text":"mail","quoted":false},"table":{"text":"*","quoted":false}}],"excluded":[]},"joining":[]}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','log table 3159329050405993024',113000,'{"id":3159329050405993024,"name":{"schema":"mail","name":"letter"},"columns":[{"name":"id","type":{"base":"INT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":""},"notNull":true,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""},{"name":"body","type":{"base":"TEXT","length":0,"scale":0,"unsigned":false,"zerofill":false,"labels":[],"collation":"utf8mb4_general_ci"},"notNull":false,"byDefault":{"kind":"NONE","constant":""},"generated":false,"numbered":false,"attributes":""}],"indexes":[{"name":"PRIMARY","role":"PRIMARY","parts":[{"column":"id","prefix":0}]}],"foreignKeys":[],"collation":"utf8mb4_general_ci","engine":"innodb","guessedUntil":113001}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','barrier',115001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',115000,'{"csn":115001,"detail":"0-1-115;1;141207;1798736461;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',115000,'{"csn":115001,"detail":"0-1-115;1;141207;1798736461;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',115000,'{"csn":115001,"detail":"0-1-115;1;141207;1798736461;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',115000,'{"csn":115001,"detail":"0-1-115;1;141207;1798736461;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','log reached',115000,'{"csn":115001,"detail":"0-1-115;1;141207;1798736461;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',116000,'{"csn":116001,"detail":"0-1-116;1;141470;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',116000,'{"csn":116001,"detail":"0-1-116;1;141470;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','log reached',116000,'{"csn":116001,"detail":"0-1-116;1;141470;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','log reached',117000,'{"csn":117001,"detail":"0-1-117;1;141719;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','log reached',117000,'{"csn":117001,"detail":"0-1-117;1;141719;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','log reached',117000,'{"csn":117001,"detail":"0-1-117;1;141719;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',117000,'{"csn":117001,"detail":"0-1-117;1;141719;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',117000,'{"csn":117001,"detail":"0-1-117;1;141719;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_shop_pg_ext_2f23d9fd','barrier',117001,'barrier');
INSERT INTO capture_state VALUES('strait_shop_my_ext_400ab813','barrier',117001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','barrier',117001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','barrier',117001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_pg_ext_14ff33e8','log reached',117001,'{"csn":117002,"detail":"0-1-117;1;141719;1798736464;binlog.000002"}');
INSERT INTO capture_state VALUES('strait_mail_ext_44487c96','barrier',117001,'barrier');
INSERT INTO capture_state VALUES('strait_stock_my_ext_7dfe8366','log reached',117001,'{"csn":117002,"detail":"0-1-117;1;141719;1798736464;binlog.000002"}');
CREATE TABLE audit_log (
  line integer primary key,
  written_at bigint not null,
  kind text not null,
  who text not null,
  origin text not null,
  what text not null,
  outcome text not null
);
INSERT INTO audit_log VALUES(1,1798736456183,'COMMAND','secret','127.0.0.1','replicate stock_pg --from jdbc:mariadb://db.invalid:9430/stock?*** --to jdbc:postgresql://db.invalid:9431/postgres?*** --tables stock.*','done');
INSERT INTO audit_log VALUES(2,1798736457020,'COMMAND','secret','127.0.0.1','replicate stock_my --from jdbc:mariadb://db.invalid:9430/stock?*** --to jdbc:mariadb://db.invalid:9430/stock_copy?*** --tables stock.*','done');
INSERT INTO audit_log VALUES(3,1798736457539,'COMMAND','secret','127.0.0.1','start stock_pg_rep','done');
INSERT INTO audit_log VALUES(4,1798736457877,'COMMAND','secret','127.0.0.1','start stock_my_rep','done');
INSERT INTO audit_log VALUES(5,1798736458267,'COMMAND','secret','127.0.0.1','replicate shop_pg --from jdbc:mariadb://db.invalid:9430/shop?*** --to jdbc:postgresql://db.invalid:9431/postgres?*** --tables shop.*','done');
INSERT INTO audit_log VALUES(6,1798736458762,'COMMAND','secret','127.0.0.1','replicate shop_my --from jdbc:mariadb://db.invalid:9430/shop?*** --to jdbc:mariadb://db.invalid:9430/shop_copy?*** --tables shop.*','done');
INSERT INTO audit_log VALUES(7,1798736459306,'COMMAND','secret','127.0.0.1','stop shop_*_rep','done');
INSERT INTO audit_log VALUES(8,1798736459581,'COMMAND','secret','127.0.0.1','IMPORT PARAMS shop_pg_rep.prm','done');
INSERT INTO audit_log VALUES(9,1798736459748,'COMMAND','secret','127.0.0.1','IMPORT PARAMS shop_my_rep.prm','done');
INSERT INTO audit_log VALUES(10,1798736460135,'COMMAND','secret','127.0.0.1','start shop_pg_rep','done');
INSERT INTO audit_log VALUES(11,1798736460511,'COMMAND','secret','127.0.0.1','start shop_my_rep','done');
INSERT INTO audit_log VALUES(12,1798736461006,'COMMAND','secret','127.0.0.1','ADD CONNECTION mail, URL jdbc:mariadb://db.invalid:9430/mail?***','done');
INSERT INTO audit_log VALUES(13,1798736461063,'COMMAND','secret','127.0.0.1','IMPORT PARAMS files.prm, files.props, lake.prm, lake.props, mail_ext.prm','done');
INSERT INTO audit_log VALUES(14,1798736461090,'COMMAND','secret','127.0.0.1','add extract mail_ext, tranlog, begin now','done');
INSERT INTO audit_log VALUES(15,1798736461140,'COMMAND','secret','127.0.0.1','add exttrail ./dirdat/mail, extract mail_ext','done');
INSERT INTO audit_log VALUES(16,1798736461147,'COMMAND','secret','127.0.0.1','add replicat files, exttrail ./dirdat/mail','done');
INSERT INTO audit_log VALUES(17,1798736461156,'COMMAND','secret','127.0.0.1','add replicat lake, exttrail ./dirdat/mail','done');
INSERT INTO audit_log VALUES(18,1798736461163,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(19,1798736461499,'COMMAND','secret','127.0.0.1','EXPORT TRAIL mail, EXTSEQNO 0','done');
INSERT INTO audit_log VALUES(20,1798736461639,'COMMAND','secret','127.0.0.1','start files','done');
INSERT INTO audit_log VALUES(21,1798736461677,'COMMAND','secret','127.0.0.1','start lake','done');
INSERT INTO audit_log VALUES(22,1798736463963,'COMMAND','secret','127.0.0.1','stop files','done');
INSERT INTO audit_log VALUES(23,1798736463982,'COMMAND','secret','127.0.0.1','stop lake','done');
INSERT INTO audit_log VALUES(24,1798736464127,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(25,1798736464148,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(26,1798736464249,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(27,1798736464269,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(28,1798736464322,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(29,1798736464341,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(30,1798736464409,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(31,1798736464428,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(32,1798736464483,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(33,1798736464502,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(34,1798736464577,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(35,1798736464595,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(36,1798736464650,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(37,1798736464672,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(38,1798736464719,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(39,1798736464737,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(40,1798736464789,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(41,1798736464807,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(42,1798736464874,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(43,1798736464894,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(44,1798736464962,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(45,1798736465001,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(46,1798736465071,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(47,1798736465091,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(48,1798736465159,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(49,1798736465177,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(50,1798736465227,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(51,1798736465246,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(52,1798736465295,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(53,1798736465311,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(54,1798736465359,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(55,1798736465379,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(56,1798736465428,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(57,1798736465444,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(58,1798736465514,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(59,1798736465533,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(60,1798736465603,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(61,1798736465625,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(62,1798736465674,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(63,1798736465692,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(64,1798736465760,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(65,1798736465785,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(66,1798736465833,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(67,1798736465848,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(68,1798736465901,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(69,1798736465918,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(70,1798736465985,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(71,1798736466004,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(72,1798736466068,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(73,1798736466082,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(74,1798736466134,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(75,1798736466149,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(76,1798736466198,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(77,1798736466214,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(78,1798736466263,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(79,1798736466280,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(80,1798736466386,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(81,1798736466411,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(82,1798736466494,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
INSERT INTO audit_log VALUES(83,1798736466518,'COMMAND','secret','127.0.0.1','start mail_ext','done');
INSERT INTO audit_log VALUES(84,1798736466738,'COMMAND','secret','127.0.0.1','reload shop_pg_rep, table shop.brand','done');
INSERT INTO audit_log VALUES(85,1798736467180,'COMMAND','secret','127.0.0.1','stop shop_pg_ext','done');
INSERT INTO audit_log VALUES(86,1798736467206,'COMMAND','secret','127.0.0.1','stop shop_my_ext','done');
INSERT INTO audit_log VALUES(87,1798736467235,'COMMAND','secret','127.0.0.1','stop stock_pg_ext','done');
INSERT INTO audit_log VALUES(88,1798736467265,'COMMAND','secret','127.0.0.1','stop stock_my_ext','done');
INSERT INTO audit_log VALUES(89,1798736467296,'COMMAND','secret','127.0.0.1','stop mail_ext','done');
CREATE TABLE event_journal (
  ordering integer primary key,
  persistence_id text not null,
  sequence_number bigint not null,
  deleted boolean not null default false,
  writer text not null,
  write_timestamp bigint,
  adapter_manifest text,
  event_ser_id integer not null,
  event_ser_manifest text not null,
  meta_ser_id integer,
  meta_ser_manifest text,
  meta_payload blob,
  event_payload blob not null,
  unique (persistence_id, sequence_number)
);
INSERT INTO event_journal VALUES(1,'coordinator',1,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456466,'',7802,'1',NULL,NULL,NULL,X'2a0221040373746f636b5f70675f7372e303fd014a3335722b4333355570646950735435524c667671664d53514b46383466326d736d6e702b6f4d356e5253516561583378356b7765783430497146397133304e39504c613842426739504e5278476b75514e71625a2b4638713946734f63514a5a45445a532b2f3770444773446f59386c36382f2b3967645748333300000501');
INSERT INTO event_journal VALUES(2,'coordinator',2,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456466,'',7802,'1',NULL,NULL,NULL,X'2a0221040373746f636b5f70675f7467f403c5024e41324b376350394c662b306d484d4d56367531357a2f59314e73556930425130462f77482f536a532f594c4a757243484d353038454e487355713466516f352b374a6e635132415951337877784245476a465649434b757a71414b744d644e5a777830733859575a7436384154464b517347325a496c70596969342f78786f776a6f6400000501');
INSERT INTO event_journal VALUES(3,'coordinator',3,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456496,'',7802,'1',NULL,NULL,NULL,X'31020373746f636b5f70e70373746f636b5f70675f6578f4');
INSERT INTO event_journal VALUES(4,'coordinator',4,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456501,'',7802,'1',NULL,NULL,NULL,X'2c0122090373746f636b5f70675f6578f423455854524143d409e6ace1d0d96824080900050002000373746f636b5f70675f7372e31c0409000900000c000900050000037374726169745f73746f636b5f70675f6578745f31346666333365b8000005000900');
INSERT INTO event_journal VALUES(5,'coordinator',5,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456532,'',7802,'1',NULL,NULL,NULL,X'2d030373746f636b5f70675f6578f4037374726169745f73746f636b5f70675f6578745f31346666333365b8170209f2ab0103a4302d312d31313b313b343b313739383733363435353b62696e6c6f672e303030303032');
INSERT INTO event_journal VALUES(6,'coordinator',6,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456535,'',7802,'1',NULL,NULL,NULL,X'2c0122090373746f636b5f70675f7265f0235245504c494341d409acade1d0d9682408090005000200001c0409000900000c000900050000037374726169745f73746f636b5f70675f6578745f31346666333365b8001a040373746f636b5f70e709020900090005000900');
INSERT INTO event_journal VALUES(7,'coordinator',7,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456547,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f70675f7265f0240809bcade1d0d968050102020373746f636b5f70675f7467f41c0409000900000c000900050000');
INSERT INTO event_journal VALUES(8,'coordinator',8,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456557,'',7802,'1',NULL,NULL,NULL,X'32020373746f636b5f70675f6578f40c010373746f636b5f70e7');
INSERT INTO event_journal VALUES(9,'coordinator',9,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456557,'',7802,'1',NULL,NULL,NULL,X'31020373746f636b5f70e70373746f636b5f70675f6578f4');
INSERT INTO event_journal VALUES(10,'coordinator',10,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736456557,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f70675f6578f4240809d6ade1d0d968050102020373746f636b5f70675f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(11,'extract.stock_pg_ext.1798736456499',1,0,'588f32a5-32a8-4978-b35b-c34943df17f2',1798736456594,'',7802,'1',NULL,NULL,NULL,X'400109d6ade1d0d968');
INSERT INTO event_journal VALUES(12,'replicat.stock_pg_rep.1798736456534',1,0,'472238d3-b675-43b8-a5e1-c41484a7f2fb',1798736456595,'',7802,'1',NULL,NULL,NULL,X'400109bcade1d0d968');
INSERT INTO event_journal VALUES(13,'trail|stock_pg',1,0,'9a8a91fa-61a5-4ab2-a031-09c5aa4305f4',1798736456730,'',7801,'1',NULL,NULL,NULL,X'0001000000000000019537eb1df5af6b2c00000000000000000000000000000000000057484f4cc57374726169745f73746f636b5f70675f6578745f31346666333365b8f92a000000000000a4302d312d31313b313b343b313739383733363435353b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(14,'replicat.stock_pg_rep.1798736456534',2,0,'472238d3-b675-43b8-a5e1-c41484a7f2fb',1798736456849,'',7802,'1',NULL,NULL,NULL,X'43031806038109000900090009000994afe1d0d96809000c00');
INSERT INTO event_journal VALUES(15,'replicat.stock_pg_rep.1798736456534',3,0,'472238d3-b675-43b8-a5e1-c41484a7f2fb',1798736456849,'',7802,'1',NULL,NULL,NULL,X'420103cb0456414c55455f444f45535f4e4f545f4649543a20412076616c756520666f72206b65792028646179293d28303030302d30302d30302920646f6573206e6f742066697420636f6c756d6e20646179206f662073746f636b2e6d6f7665733a20646174652f74696d65206669656c642076616c7565206f7574206f662072616e67653a2022303030302d30302d3030222e20546865207461626c652773206c6f61642077696c6c20626567696e20616761696e2e2047697665207468652074617267657420636f6c756d6e20612074797065207468617420686f6c64732074686520736f7572636527732076616c7565732c207468656e20535441525420746865207265706c696361742e');
INSERT INTO event_journal VALUES(16,'coordinator',11,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457158,'',7802,'1',NULL,NULL,NULL,X'2a0221040373746f636b5f6d795f7372e303fd0165736a6b31364e7263377556796c316248545a386d377733304b394b2b797a7a4c655856692b677834696673412f69445a714b4367325369564851496a4f74656653562b3275304b7a4a73364330426331684e77677844504244396e59596c66682f36346f536353426d647335312b6b6247374a354832537a4b495100000501');
INSERT INTO event_journal VALUES(17,'coordinator',12,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457158,'',7802,'1',NULL,NULL,NULL,X'2a0221040373746f636b5f6d795f7467f403c502486264786934387a5549596b7452644d7947526b434b4d54684a7371316334726b79384b384c687a576a476e464570476b307a616d7566744b79636d357050515a485667394947574b5a72642b625351706775566973633349727362334f482f456a723438326a733265715541754b35346658714c695679334c5655596f7341556b553d00000501');
INSERT INTO event_journal VALUES(18,'coordinator',13,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457162,'',7802,'1',NULL,NULL,NULL,X'31020373746f636b5f6df90373746f636b5f6d795f6578f4');
INSERT INTO event_journal VALUES(19,'coordinator',14,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457164,'',7802,'1',NULL,NULL,NULL,X'2c0122090373746f636b5f6d795f6578f423455854524143d40998b7e1d0d96824080900050002000373746f636b5f6d795f7372e31c0409000900000c000900050000037374726169745f73746f636b5f6d795f6578745f37646665383336b6000005000900');
INSERT INTO event_journal VALUES(20,'coordinator',15,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457178,'',7802,'1',NULL,NULL,NULL,X'2d030373746f636b5f6d795f6578f4037374726169745f73746f636b5f6d795f6578745f37646665383336b617020982fa0103a4302d312d31363b313b343b313739383733363435353b62696e6c6f672e303030303032');
INSERT INTO event_journal VALUES(21,'coordinator',16,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457180,'',7802,'1',NULL,NULL,NULL,X'2c0122090373746f636b5f6d795f7265f0235245504c494341d409b8b7e1d0d9682408090005000200001c0409000900000c000900050000037374726169745f73746f636b5f6d795f6578745f37646665383336b6001a040373746f636b5f6df909020900090005000900');
INSERT INTO event_journal VALUES(22,'coordinator',17,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457185,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f6d795f7265f0240809c0b7e1d0d968050102020373746f636b5f6d795f7467f41c0409000900000c000900050000');
INSERT INTO event_journal VALUES(23,'coordinator',18,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457194,'',7802,'1',NULL,NULL,NULL,X'32020373746f636b5f6d795f6578f40c010373746f636b5f6df9');
INSERT INTO event_journal VALUES(24,'coordinator',19,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457194,'',7802,'1',NULL,NULL,NULL,X'31020373746f636b5f6df90373746f636b5f6d795f6578f4');
INSERT INTO event_journal VALUES(25,'coordinator',20,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457194,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f6d795f6578f4240809ccb7e1d0d968050102020373746f636b5f6d795f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(26,'extract.stock_my_ext.1798736457164',1,0,'e3be35fb-76e1-499f-af4d-969ed6db2978',1798736457217,'',7802,'1',NULL,NULL,NULL,X'400109ccb7e1d0d968');
INSERT INTO event_journal VALUES(27,'replicat.stock_my_rep.1798736457180',1,0,'85e360a1-4b89-48ae-993e-8420ea566ff4',1798736457221,'',7802,'1',NULL,NULL,NULL,X'400109c0b7e1d0d968');
INSERT INTO event_journal VALUES(28,'trail|stock_my',1,0,'be43c1be-5d04-4aaf-92a0-e65a314c0388',1798736457278,'',7801,'1',NULL,NULL,NULL,X'000100000000000001a62c81ce75e4394200000000000000000000000000000000000057484f4cc57374726169745f73746f636b5f6d795f6578745f37646665383336b6813e000000000000a4302d312d31363b313b343b313739383733363435353b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(29,'replicat.stock_my_rep.1798736457180',2,0,'85e360a1-4b89-48ae-993e-8420ea566ff4',1798736457383,'',7802,'1',NULL,NULL,NULL,X'430318060381090009000900090009eab8e1d0d96809000c00');
INSERT INTO event_journal VALUES(30,'replicat.stock_my_rep.1798736457180',3,0,'85e360a1-4b89-48ae-993e-8420ea566ff4',1798736457383,'',7802,'1',NULL,NULL,NULL,X'420103e6035441524745545f52454a45435445445f524f573a2054686520696e73657274206f66206b65792028646179293d28303030302d30302d30302920696e2073746f636b5f636f70792e6d6f7665732077617320726566757365643a20434f4e53545241494e5420606d6f7665732e64617960206661696c656420666f72206073746f636b5f636f7079602e606d6f766573602e20546865207461626c652773206c6f61642077696c6c20626567696e20616761696e2e204d656e642074686520746172676574207461626c652c207468656e20535441525420746865207265706c696361742e');
INSERT INTO event_journal VALUES(31,'trail|stock_my',2,0,'be43c1be-5d04-4aaf-92a0-e65a314c0388',1798736457432,'',7801,'1',NULL,NULL,NULL,X'a50200000000000002f3caafad885a485ca62c81ce75e439420000000000000000000057484f4cc57374726169745f73746f636b5f6d795f6578745f37646665383336b60952000000000000a7302d312d32313b313b373639353b313739383733363435373b62696e6c6f672e303030303032406490f7f063060000b301a5014101204e000100f15d406490f7f06306001481036573746f63eb6d6f7665f36d797371ecab766d2f393433302f312f66393961386635626630636164386666643931623031653436396534373630339ef69abff3a486a329544558d4016461f9444154c5ffffffff0fffffffff0f0001646174e5017100d10600010e0000000a303030302d030041020108521b00058d005115810400022600b0323032302d30312d303202');
INSERT INTO event_journal VALUES(32,'trail|stock_pg',2,0,'9a8a91fa-61a5-4ab2-a031-09c5aa4305f4',1798736457435,'',7801,'1',NULL,NULL,NULL,X'a50200000000000002288fdad4aec8ffbc9537eb1df5af6b2c0000000000000000000057484f4cc57374726169745f73746f636b5f70675f6578745f31346666333365b80952000000000000a7302d312d32313b313b373639353b313739383733363435373b62696e6c6f672e303030303032406490f7f063060000b301a5014101204e000100f15d406490f7f06306001481036573746f63eb6d6f7665f36d797371ecab766d2f393433302f312f66393961386635626630636164386666643931623031653436396534373630339ef69abff3a486a329544558d4016461f9444154c5ffffffff0fffffffff0f0001646174e5017100d10600010e0000000a303030302d030041020108521b00058d005115810400022600b0323032302d30312d303202');
INSERT INTO event_journal VALUES(33,'coordinator',21,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457547,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f70675f7265f024080994bde1d0d968050102020373746f636b5f70675f7467f41c0409000900000c000900050003646233343765306565306163643334b9');
INSERT INTO event_journal VALUES(34,'replicat.stock_pg_rep.1798736456534',4,0,'472238d3-b675-43b8-a5e1-c41484a7f2fb',1798736457551,'',7802,'1',NULL,NULL,NULL,X'40010994bde1d0d968');
INSERT INTO event_journal VALUES(35,'replicat.stock_pg_rep.1798736456534',5,0,'472238d3-b675-43b8-a5e1-c41484a7f2fb',1798736457740,'',7802,'1',NULL,NULL,NULL,X'430318060381090009000900090009cebde1d0d96809000c013f020373746f636b2e6d6f7665f30d01034c4f414445c40904');
INSERT INTO event_journal VALUES(36,'replicat.stock_pg_rep.1798736456534',6,0,'472238d3-b675-43b8-a5e1-c41484a7f2fb',1798736457740,'',7802,'1',NULL,NULL,NULL,X'420103d20456414c55455f444f45535f4e4f545f4649543a20412076616c756520666f72206b6579202869642c20646179293d28382c20303030302d30302d30302920646f6573206e6f742066697420636f6c756d6e20646179206f662073746f636b2e70617274733a20646174652f74696d65206669656c642076616c7565206f7574206f662072616e67653a2022303030302d30302d3030222e20546865207461626c652773206c6f61642077696c6c20626567696e20616761696e2e2047697665207468652074617267657420636f6c756d6e20612074797065207468617420686f6c64732074686520736f7572636527732076616c7565732c207468656e20535441525420746865207265706c696361742e');
INSERT INTO event_journal VALUES(37,'coordinator',22,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736457881,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f6d795f7265f0240809b0c2e1d0d968050102020373746f636b5f6d795f7467f41c0409000900000c000900050003346630396334383838373961343139b3');
INSERT INTO event_journal VALUES(38,'replicat.stock_my_rep.1798736457180',4,0,'85e360a1-4b89-48ae-993e-8420ea566ff4',1798736457887,'',7802,'1',NULL,NULL,NULL,X'400109b0c2e1d0d968');
INSERT INTO event_journal VALUES(39,'replicat.stock_my_rep.1798736457180',5,0,'85e360a1-4b89-48ae-993e-8420ea566ff4',1798736458073,'',7802,'1',NULL,NULL,NULL,X'430318060381090009000900090009dec2e1d0d96809000c013f020373746f636b5f636f70792e6d6f7665f30d01034c4f414445c40904');
INSERT INTO event_journal VALUES(40,'replicat.stock_my_rep.1798736457180',6,0,'85e360a1-4b89-48ae-993e-8420ea566ff4',1798736458073,'',7802,'1',NULL,NULL,NULL,X'420103dc035441524745545f52454a45435445445f524f573a2054686520696e73657274206f66206b657920286964293d28382920696e2073746f636b5f636f70792e70617274732077617320726566757365643a20434f4e53545241494e54206070617274732e64617960206661696c656420666f72206073746f636b5f636f7079602e607061727473602e20546865207461626c652773206c6f61642077696c6c20626567696e20616761696e2e204d656e642074686520746172676574207461626c652c207468656e20535441525420746865207265706c696361742e');
INSERT INTO event_journal VALUES(41,'trail|stock_pg',3,0,'9a8a91fa-61a5-4ab2-a031-09c5aa4305f4',1798736458101,'',7801,'1',NULL,NULL,NULL,X'5304000000000000030dce12fd9f38ce4b288fdad4aec8ffbc0000000000000000000057484f4cc57374726169745f73746f636b5f70675f6578745f31346666333365b87969000000000000a8302d312d32373b313b31383637353b313739383733363435383b62696e6c6f672e30303030303280a69ff7f063060000c001ae0141017869000100f86480a69ff7f06306001b81037f73746f63eb70617274f36d797371ecab766d2f393433302f312f6639396138663562663063616438666664393162303165343639653437363033a381d3c8dcffb3f92b544558d40269e4494e5433b2ffffffff0fffffffff0f0001696ef401006461f9444154c51800f001646174e5010000000169e400050003130b00a1380000000a303030302d0300061400b0323032302d30312d303802');
INSERT INTO event_journal VALUES(42,'trail|stock_my',3,0,'be43c1be-5d04-4aaf-92a0-e65a314c0388',1798736458101,'',7801,'1',NULL,NULL,NULL,X'530400000000000003519d50392c8f40e6f3caafad885a485c0000000000000000000057484f4cc57374726169745f73746f636b5f6d795f6578745f37646665383336b67969000000000000a8302d312d32373b313b31383637353b313739383733363435383b62696e6c6f672e30303030303280a69ff7f063060000c001ae0141017869000100f86480a69ff7f06306001b81037f73746f63eb70617274f36d797371ecab766d2f393433302f312f6639396138663562663063616438666664393162303165343639653437363033a381d3c8dcffb3f92b544558d40269e4494e5433b2ffffffff0fffffffff0f0001696ef401006461f9444154c51800f001646174e5010000000169e400050003130b00a1380000000a303030302d0300061400b0323032302d30312d303802');
INSERT INTO event_journal VALUES(43,'coordinator',23,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458336,'',7802,'1',NULL,NULL,NULL,X'2a0221040373686f705f70675f7372e303fd0152756c7479666b7a5764436d573161412b3342316471303759526a3663465857445144722f343156546256765a3544337553754e65344d764b30464b6d2b4a3130584c7a53353777375246327756474d67594d427a625534376551434952684a786b30775848674865334c7842374848626b513369374f47666e633d00000501');
INSERT INTO event_journal VALUES(44,'coordinator',24,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458336,'',7802,'1',NULL,NULL,NULL,X'2a0221040373686f705f70675f7467f403c5027362656548454c642f6f6157315a71305664456c54656a48596c4954557a7155574d6146774e726f373548454b3775762f777a6459636435326761322f56634d7a6955555258373371594a3050423239336e5534554152684f4a7747356970394243624e45707a4d4a6a527973643530495a4852394c5452797557657758387939326b6f00000501');
INSERT INTO event_journal VALUES(45,'coordinator',25,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458340,'',7802,'1',NULL,NULL,NULL,X'31020373686f705f70e70373686f705f70675f6578f4');
INSERT INTO event_journal VALUES(46,'coordinator',26,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458343,'',7802,'1',NULL,NULL,NULL,X'2c0122090373686f705f70675f6578f423455854524143d409cec9e1d0d96824080900050002000373686f705f70675f7372e31c0409000900000c000900050000037374726169745f73686f705f70675f6578745f32663233643966e4000005000900');
INSERT INTO event_journal VALUES(47,'coordinator',27,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458360,'',7802,'1',NULL,NULL,NULL,X'2d030373686f705f70675f6578f4037374726169745f73686f705f70675f6578745f32663233643966e4170209f29f0503a4302d312d34333b313b343b313739383733363435353b62696e6c6f672e303030303032');
INSERT INTO event_journal VALUES(48,'coordinator',28,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458364,'',7802,'1',NULL,NULL,NULL,X'2c0122090373686f705f70675f7265f0235245504c494341d409f6c9e1d0d9682408090005000200001c0409000900000c000900050000037374726169745f73686f705f70675f6578745f32663233643966e4001a040373686f705f70e709020900090005000900');
INSERT INTO event_journal VALUES(49,'coordinator',29,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458368,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f70675f7265f0240809fec9e1d0d968050102020373686f705f70675f7467f41c0409000900000c000900050000');
INSERT INTO event_journal VALUES(50,'coordinator',30,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458373,'',7802,'1',NULL,NULL,NULL,X'32020373686f705f70675f6578f40c010373686f705f70e7');
INSERT INTO event_journal VALUES(51,'coordinator',31,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458373,'',7802,'1',NULL,NULL,NULL,X'31020373686f705f70e70373686f705f70675f6578f4');
INSERT INTO event_journal VALUES(52,'coordinator',32,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458373,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f70675f6578f424080988cae1d0d968050102020373686f705f70675f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(53,'extract.shop_pg_ext.1798736458343',1,0,'559b3502-7682-4c5f-aa4a-f9fe4601dc94',1798736458397,'',7802,'1',NULL,NULL,NULL,X'40010988cae1d0d968');
INSERT INTO event_journal VALUES(54,'replicat.shop_pg_rep.1798736458363',1,0,'84163041-9345-449c-b55c-2321cbbf55d8',1798736458400,'',7802,'1',NULL,NULL,NULL,X'400109fec9e1d0d968');
INSERT INTO event_journal VALUES(55,'trail|shop_pg',1,0,'45cf749d-506c-448e-8da2-a552780bd8d4',1798736458463,'',7801,'1',NULL,NULL,NULL,X'000100000000000001f0fa041bb489ed0900000000000000000000000000000000000057484f4cc57374726169745f73686f705f70675f6578745f32663233643966e4f9a7000000000000a4302d312d34333b313b343b313739383733363435353b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(56,'extract.stock_pg_ext.1798736456499',2,0,'588f32a5-32a8-4978-b35b-c34943df17f2',1798736458631,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73746f636b5f70675f6578745f31346666333365b809f2a5030900090009d00109f0c5e1d0d96809060c023f020373746f636b2e6d6f7665f30d020344454c455445d3090203494e53455254d309023f020373746f636b2e70617274f30d0103555044415445d30902');
INSERT INTO event_journal VALUES(57,'coordinator',33,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458833,'',7802,'1',NULL,NULL,NULL,X'2a0221040373686f705f6d795f7372e303fd0156325a615258784f4153466d582b6252756363306277647646334e33365931694f5a6e6c712f69694b74574d73305442726d326f6d537a747a2f4776624464475648383049696b474765494557673931306f31774874594c71364f4662564a6c334d754b3567444541596d31457257797044716576546f344430343d00000501');
INSERT INTO event_journal VALUES(58,'coordinator',34,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458833,'',7802,'1',NULL,NULL,NULL,X'2a0221040373686f705f6d795f7467f403c50257506c364d657a67626e693654506c4462616b3832544e4d4b7931446e716d6e313061554974344374486d5950433552497a63783556616b595855424a576e425244487a6b69454554452b5863795373745356464f6f6a37644e42737958624b6856525776724c49727872506f366a657168654768696f6d55386d2b69416e5045673d3d00000501');
INSERT INTO event_journal VALUES(59,'coordinator',35,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458837,'',7802,'1',NULL,NULL,NULL,X'31020373686f705f6df90373686f705f6d795f6578f4');
INSERT INTO event_journal VALUES(60,'coordinator',36,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458839,'',7802,'1',NULL,NULL,NULL,X'2c0122090373686f705f6d795f6578f423455854524143d409aed1e1d0d96824080900050002000373686f705f6d795f7372e31c0409000900000c000900050000037374726169745f73686f705f6d795f6578745f34303061623831b3000005000900');
INSERT INTO event_journal VALUES(61,'coordinator',37,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458859,'',7802,'1',NULL,NULL,NULL,X'2d030373686f705f6d795f6578f4037374726169745f73686f705f6d795f6578745f34303061623831b3170209e2cb0603a4302d312d35343b313b343b313739383733363435353b62696e6c6f672e303030303032');
INSERT INTO event_journal VALUES(62,'coordinator',38,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458861,'',7802,'1',NULL,NULL,NULL,X'2c0122090373686f705f6d795f7265f0235245504c494341d409dad1e1d0d9682408090005000200001c0409000900000c000900050000037374726169745f73686f705f6d795f6578745f34303061623831b3001a040373686f705f6df909020900090005000900');
INSERT INTO event_journal VALUES(63,'coordinator',39,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458865,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f6d795f7265f0240809e2d1e1d0d968050102020373686f705f6d795f7467f41c0409000900000c000900050000');
INSERT INTO event_journal VALUES(64,'coordinator',40,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458869,'',7802,'1',NULL,NULL,NULL,X'32020373686f705f6d795f6578f40c010373686f705f6df9');
INSERT INTO event_journal VALUES(65,'coordinator',41,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458869,'',7802,'1',NULL,NULL,NULL,X'31020373686f705f6df90373686f705f6d795f6578f4');
INSERT INTO event_journal VALUES(66,'coordinator',42,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736458869,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f6d795f6578f4240809e8d1e1d0d968050102020373686f705f6d795f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(67,'extract.shop_my_ext.1798736458839',1,0,'00453c92-3581-40c3-bd45-2b47e0d80e4f',1798736458887,'',7802,'1',NULL,NULL,NULL,X'400109e8d1e1d0d968');
INSERT INTO event_journal VALUES(68,'replicat.shop_my_rep.1798736458861',1,0,'0b063062-cf45-4f5b-9106-9ceeea3745c7',1798736458887,'',7802,'1',NULL,NULL,NULL,X'400109e2d1e1d0d968');
INSERT INTO event_journal VALUES(69,'trail|shop_my',1,0,'8ab1bbe3-d6bb-40ad-a695-9544fe66aea0',1798736458940,'',7801,'1',NULL,NULL,NULL,X'000100000000000001053fe1ad25e7a13a00000000000000000000000000000000000057484f4cc57374726169745f73686f705f6d795f6578745f34303061623831b3f1d2000000000000a4302d312d35343b313b343b313739383733363435353b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(70,'trail|shop_my',2,0,'8ab1bbe3-d6bb-40ad-a695-9544fe66aea0',1798736459158,'',7801,'1',NULL,NULL,NULL,X'1d02000000000000027f746228ade2e6f0053fe1ad25e7a13a0000000000000000000057484f4cc57374726169745f73686f705f6d795f6578745f34303061623831b3d201010000000000a8302d312d36363b313b35333035373b313739383733363435393b62696e6c6f672e303030303032f051b1f7f0630600001c1d5001d10101000100f004f051b1f7f0630600008109626172726965f202');
INSERT INTO event_journal VALUES(71,'extract.stock_my_ext.1798736457164',2,0,'e3be35fb-76e1-499f-af4d-969ed6db2978',1798736459251,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73746f636b5f6d795f6578745f37646665383336b609f2a50309000900090009a6d6e1d0d96809060c023f020373746f636b2e6d6f7665f30d020344454c455445d3090203494e53455254d309023f020373746f636b2e70617274f30d0103555044415445d30902');
INSERT INTO event_journal VALUES(72,'coordinator',43,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736459307,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f6d795f7265f0240809d6d8e1d0d968050002020373686f705f6d795f7467f41c0409000900000c000900050000');
INSERT INTO event_journal VALUES(73,'coordinator',44,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736459307,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f70675f7265f0240809d6d8e1d0d968050002020373686f705f70675f7467f41c0409000900000c000900050000');
INSERT INTO event_journal VALUES(74,'replicat.shop_my_rep.1798736458861',2,0,'0b063062-cf45-4f5b-9106-9ceeea3745c7',1798736459310,'',7802,'1',NULL,NULL,NULL,X'410109d6d8e1d0d968');
INSERT INTO event_journal VALUES(75,'replicat.shop_pg_rep.1798736458363',2,0,'84163041-9345-449c-b55c-2321cbbf55d8',1798736459310,'',7802,'1',NULL,NULL,NULL,X'410109d6d8e1d0d968');
INSERT INTO event_journal VALUES(76,'replicat.shop_my_rep.1798736458861',3,0,'0b063062-cf45-4f5b-9106-9ceeea3745c7',1798736459314,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f6d795f6578745f34303061623831b309a4870809040900090809b4d6e1d0d96809000c073f020373686f705f636f70792e70726963e50d01034c4f414445c409023f020373686f705f636f70792e697465ed0d01034c4f414445c409043f020373686f705f636f70792e70726963655f6e6578f40d01034c4f414445c409023f020373686f705f636f70792e6e6f74e50d01034c4f414445c409023f020373686f705f636f70792e70726f6def0d01034c4f414445c409023f020373686f705f636f70792e6272616ee40d01034c4f414445c409023f020373686f705f636f70792e6c65646765f20d01034c4f414445c40904');
INSERT INTO event_journal VALUES(77,'replicat.shop_pg_rep.1798736458363',3,0,'84163041-9345-449c-b55c-2321cbbf55d8',1798736459317,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f70675f6578745f32663233643966e409f29f0509020900090009aacde1d0d96809000c073f020373686f702e6e6f74e50d01034c4f414445c409023f020373686f702e70726963e50d01034c4f414445c409023f020373686f702e697465ed0d01034c4f414445c409043f020373686f702e70726f6def0d01034c4f414445c409023f020373686f702e6c65646765f20d01034c4f414445c409043f020373686f702e6272616ee40d01034c4f414445c409023f020373686f702e70726963655f6e6578f40d01034c4f414445c40902');
INSERT INTO event_journal VALUES(78,'trail|shop_pg',2,0,'45cf749d-506c-448e-8da2-a552780bd8d4',1798736459839,'',7801,'1',NULL,NULL,NULL,X'810200000000000002f62ab8de056e1fbef0fa041bb489ed090000000000000000000057484f4cc57374726169745f73686f705f70675f6578745f32663233643966e4890d010000000000a8302d312d36393b313b35353436303b313739383733363435393b62696e6c6f672e303030303032c0e8aef7f063060000830181015001880d01000100f25bc0e8aef7f06306004581036473686ff06c65646765f26d797371ecab766d2f393433302f312f6639396138663562663063616438666664393162303165343639653437363033da81dc8ae0e49fcf2d544558d401826e494e5433b2ffffffff0fffffffff0f0001696ef47000a004000205000000013202');
INSERT INTO event_journal VALUES(79,'trail|shop_my',3,0,'8ab1bbe3-d6bb-40ad-a695-9544fe66aea0',1798736459900,'',7801,'1',NULL,NULL,NULL,X'cc05000000000000034b99814a152e9f077f746228ade2e6f00000000000000000000057484f4cc57374726169745f73686f705f6d795f6578745f34303061623831b39934010000000000a8302d312d37393b313b35373430333b313739383733363435393b62696e6c6f672e303030303032c0e8aef7f063060000d30faf055001880d01000100f25bc0e8aef7f06306004581036473686ff06c65646765f26d797371ecab766d2f393433302f312f6639396138663562663063616438666664393162303165343639653437363033da81dc8ae0e49fcf2d544558d401826e494e5433b2ffffffff0fffffffff0f0001696ef47000d2040002050000000132020170111300048300404681036583005f64726166f482001d91d78887e2c9cfc8a82382002f69e4820005fa020169e4000a010102010a69e4010201581584004247810401a1005a31020140191d001348a1005f70726f6defa1001d9f9dbcc5bd89a0f8f52aa100118a020201020201281d800050498103b00122014f697465ed80001d90eb95e3aba9c0c6a42680001f02210105406e616de5210001b701010500f4160001b674657874206368617261637465722073657420757466386d623420636f6c6c6174651000b05f67656e6572616c5f6369bb00006d012f03cfb300331f03b300519f73657269616c5f6eef3f020a4f030404052a000c25800a210026010c0b006562747265e50110008000000104020110212c010608034f4a8103d034014c4f7469746ce801360f35011340040501075e02017b004a0201f824f500604b81040502111a048133000000036a616d0c004a0201e0282900154c85033f6963e505031d90b2a0e9b1eaa1d9d027e4020f26040c20036c6b03bf70726963655f6265666f726e004a540a06070103710014e50900047a0026036a12003f6e65781e051e9fb2a2faf6bba7ebf125f8001101850500f8000f5f011f0f670018360a0809f10002d60004e40012e58b063f6e6f7482001e9fcac9c3d8fdf1f9cb29e9001101f1062f6d65cc051f0f660019320a0a0be80000cf0000e2000071004a0201c82cd702154d79065a320201b0301d00504e810a010112062a98341900c04f8104000205000000013302');
INSERT INTO event_journal VALUES(80,'trail|shop_pg',3,0,'45cf749d-506c-448e-8da2-a552780bd8d4',1798736459912,'',7801,'1',NULL,NULL,NULL,X'1b06000000000000032408cf8ba04a9d48f62ab8de056e1fbe0000000000000000000057484f4cc57374726169745f73686f705f70675f6578745f32663233643966e49934010000000000a8302d312d37393b313b35373430333b313739383733363435393b62696e6c6f672e303030303032c0e8aef7f063060000b60f9a055001701101000100fa6fc0e8aef7f06306004681036573686ff064726166f46d797371ecab766d2f393433302f312f6639396138663562663063616438666664393162303165343639653437363033d78887e2c9cfc8a823544558d40169e4494e5433b2ffffffff0fffffffff0f0001696ef4010000000169e4000a000002010a69e4010201581584006047810400020528005a31020140191d001348a1005f70726f6defa1001d9f9dbcc5bd89a0f8f52aa100118a010101020201281d800050498103b00122014f697465ed80001d90eb95e3aba9c0c6a42680001f02210105406e616de52100083a01f414b674657874206368617261637465722073657420757466386d623420636f6c6c6174651000b05f67656e6572616c5f6369bb006f0169e40003cfb300331f03b300519f73657269616c5f6eef3f020a4f020304052a000c25800a210026010c0b006562747265e50110008000000104020110212c010608034f4a8103d034014c4f7469746ce801360f35011340030401075e02017b004a0201f824f500604b810404021179038133000000036a616d0c004a0201e0282900154c85033f6963e505031d90b2a0e9b1eaa1d9d027e4020f26040c20036c6b03bf70726963655f6265666f726e004a540a05060103710014e50900047a0026036a12003f6e65781e051e9fb2a2faf6bba7ebf125f8001101850500f8000f5f011f0f670018360a0708f10002d60004e40030e503640b003f6e6f7482001e9fcac9c3d8fdf1f9cb29e900110166002f6d65cc051f0f660019320a090ae80000cf0000d7000071004a0201c82cd702154d79065a320201b0301d00504e810a000012062a98341900224f81c5006f6c65646765f20e031d91da81dc8ae0e49fcf2d2d012f826ef50405c00000040b0205000000013302');
INSERT INTO event_journal VALUES(81,'coordinator',45,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736460141,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f70675f7265f0240809d2e5e1d0d968050102040373686f705f70675f7467f41c0409000900000c000900050003386135626562393836623935393131b7');
INSERT INTO event_journal VALUES(82,'replicat.shop_pg_rep.1798736458363',4,0,'84163041-9345-449c-b55c-2321cbbf55d8',1798736460146,'',7802,'1',NULL,NULL,NULL,X'400109d2e5e1d0d968');
INSERT INTO event_journal VALUES(83,'replicat.shop_pg_rep.1798736458363',5,0,'84163041-9345-449c-b55c-2321cbbf55d8',1798736460385,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f70675f6578745f32663233643966e409f293090906090009fc1409ece8e1d0d968090a0c013f020373686f702e6c65646765f20d0103494e53455254d30902');
INSERT INTO event_journal VALUES(84,'replicat.shop_pg_rep.1798736458363',6,0,'84163041-9345-449c-b55c-2321cbbf55d8',1798736460385,'',7802,'1',NULL,NULL,NULL,X'420103d405534348454d415f4348414e4745443a2054686520746172676574207265667573656420414c544552205441424c452073686f702e6e6f74652052454e414d4520544f2073686f702e6d656d6f2e204572726f722034325030373a2072656c6174696f6e20226d656d6f2220616c7265616479206578697374732e20536f7572636520706f736974696f6e20302f31323845303b206e6f7468696e67206f662074686174207472616e73616374696f6e20776173206170706c6965642e204d656e64207468652074617267657420736f20746861742069742074616b657320414c544552205441424c452073686f702e6e6f74652052454e414d4520544f206d656d6f2c206f72206d616b6520746865206368616e676520796f757273656c663b206f72207061737320697420776974682044444c4552524f522c207468656e20535441525420746865207265706c696361742e');
INSERT INTO event_journal VALUES(85,'extract.shop_pg_ext.1798736458343',2,0,'559b3502-7682-4c5f-aa4a-f9fe4601dc94',1798736460434,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f70675f6578745f32663233643966e409b2d2090900090009a40e0994e2e1d0d96809160c033f020373686f702e64726166f40d0103494e53455254d309043f020373686f702e697465ed0d0103494e53455254d309023f020373686f702e6c65646765f20d0103494e53455254d30904');
INSERT INTO event_journal VALUES(86,'coordinator',46,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736460515,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f6d795f7265f0240809c4ebe1d0d968050102040373686f705f6d795f7467f41c0409000900000c000900050003666133633265653239363063326264b1');
INSERT INTO event_journal VALUES(87,'replicat.shop_my_rep.1798736458861',4,0,'0b063062-cf45-4f5b-9106-9ceeea3745c7',1798736460518,'',7802,'1',NULL,NULL,NULL,X'400109c4ebe1d0d968');
INSERT INTO event_journal VALUES(88,'trail|shop_my',4,0,'8ab1bbe3-d6bb-40ad-a695-9544fe66aea0',1798736460686,'',7801,'1',NULL,NULL,NULL,X'e906000000000000043b68f43bca36acd74b99814a152e9f070000000000000000000057484f4cc57374726169745f73686f705f6d795f6578745f34303061623831b3da53010000000000a8302d312d38373b313b36393336333b313739383733363436303b62696e6c6f672e303030303032b0a2c8f7f0630600001c1d5001d95301000100f004b0a2c8f7f0630600008109626172726965f202');
INSERT INTO event_journal VALUES(89,'replicat.shop_my_rep.1798736458861',5,0,'0b063062-cf45-4f5b-9106-9ceeea3745c7',1798736460784,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f6d795f6578745f34303061623831b309c0a3090906090009861b09f6eee1d0d968091c0c013f020373686f705f636f70792e6c65646765f20d0103494e53455254d30902');
INSERT INTO event_journal VALUES(90,'replicat.shop_my_rep.1798736458861',6,0,'0b063062-cf45-4f5b-9106-9ceeea3745c7',1798736460784,'',7802,'1',NULL,NULL,NULL,X'420103f205534348454d415f4348414e4745443a2054686520746172676574207265667573656420414c544552205441424c452073686f705f636f70792e6e6f74652052454e414d4520544f2073686f705f636f70792e6d656d6f2e204572726f7220313035302c2034325330313a205461626c6520276d656d6f2720616c7265616479206578697374732e20536f7572636520706f736974696f6e20302f31323845303b206e6f7468696e67206f662074686174207472616e73616374696f6e20776173206170706c6965642e204d656e64207468652074617267657420736f20746861742069742074616b65732072656e616d65207461626c65206073686f705f636f7079602e606e6f74656020746f206073686f705f636f7079602e606d656d6f602c206f72206d616b6520746865206368616e676520796f757273656c663b206f72207061737320697420776974682044444c4552524f522c207468656e20535441525420746865207265706c696361742e');
INSERT INTO event_journal VALUES(91,'trail|shop_my',5,0,'8ab1bbe3-d6bb-40ad-a695-9544fe66aea0',1798736460880,'',7801,'1',NULL,NULL,NULL,X'060800000000000005c5c61f85d3ed840d3b68f43bca36acd70000000000000000000057484f4cc57374726169745f73686f705f6d795f6578745f34303061623831b39ab1010000000000aa302d312d3131313b313b3134303437323b313739383733363436303b62696e6c6f672e3030303030328098cbf7f0630600001c1d500199b101000100f0048098cbf7f0630600008109626172726965f202');
INSERT INTO event_journal VALUES(92,'extract.shop_my_ext.1798736458839',2,0,'00453c92-3581-40c3-bd45-2b47e0d80e4f',1798736460912,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f6d795f6578745f34303061623831b309b4c60d09000900090809a8f1e1d0d968091c0c033f020373686f702e64726166f40d0103494e53455254d309043f020373686f702e697465ed0d0103494e53455254d309023f020373686f702e6c65646765f20d0103494e53455254d30904');
INSERT INTO event_journal VALUES(93,'coordinator',47,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461007,'',7802,'1',NULL,NULL,NULL,X'2a022104036d6169ec03fd015234545a435631646f49556539322b426a3932566a566d364a50576f754143526b4168594c486358674f58484c62694c4b7a385164545372587377666c3865506968344f676c4c63675651776a4c743470795950434e734d4e544d61762f316c716a5a68646d65726c324f4b6d7438592f62696b4f4c344d616b673d00000500');
INSERT INTO event_journal VALUES(94,'coordinator',48,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461114,'',7802,'1',NULL,NULL,NULL,X'2c012209036d61696c5f6578f423455854524143d409eef4e1d0d9682408090005000200036d6169ec1c0409000900000c000900050000037374726169745f6d61696c5f6578745f34343438376339b6000005000900');
INSERT INTO event_journal VALUES(95,'coordinator',49,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461126,'',7802,'1',NULL,NULL,NULL,X'2d03036d61696c5f6578f4037374726169745f6d61696c5f6578745f34343438376339b6170209d2e50d03a5302d312d3131333b313b343b313739383733363435353b62696e6c6f672e303030303032');
INSERT INTO event_journal VALUES(96,'coordinator',50,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461141,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(97,'coordinator',51,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461148,'',7802,'1',NULL,NULL,NULL,X'2c0122090366696c65f3235245504c494341d409b8f5e1d0d9682408090005000200001c0409000900000c00090005000000001a04036d6169ec09020900090005000900');
INSERT INTO event_journal VALUES(98,'coordinator',52,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461157,'',7802,'1',NULL,NULL,NULL,X'2c012209036c616be5235245504c494341d409c8f5e1d0d9682408090005000200001c0409000900000c00090005000000001a04036d6169ec09020900090005000900');
INSERT INTO event_journal VALUES(99,'coordinator',53,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461167,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(100,'coordinator',54,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461167,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(101,'coordinator',55,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461167,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809dcf5e1d0d96805010202036d6169ec1c0409000900000c000900050003626336303332636238643264376333b3');
INSERT INTO event_journal VALUES(102,'extract.mail_ext.1798736461111',1,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736461170,'',7802,'1',NULL,NULL,NULL,X'400109dcf5e1d0d968');
INSERT INTO event_journal VALUES(103,'trail|mail',1,0,'7dc479a5-084e-4f12-8a3e-dbb220616c44',1798736461207,'',7801,'1',NULL,NULL,NULL,X'000100000000000001f49c54bfb672293f00000000000000000000000000000000000057484f4cc57374726169745f6d61696c5f6578745f34343438376339b669b9010000000000a5302d312d3131333b313b343b313739383733363435353b62696e6c6f672e303030303032000000000000000001002863dcef0b5df8f775488e1f5e60acd144152de07eb290991021ae49919254321858a25bbab85ec852');
INSERT INTO event_journal VALUES(104,'trail|mail',2,0,'7dc479a5-084e-4f12-8a3e-dbb220616c44',1798736461248,'',7801,'1',NULL,NULL,NULL,X'dd0200000000000002d49e0c2a95d3016bf49c54bfb672293f0000000000000000000057484f4cc57374726169745f6d61696c5f6578745f34343438376339b651bd010000000000aa302d312d3131343b313b3134303934303b313739383733363436313b62696e6c6f672e303030303032406dcdf7f063060001e9018502bfa9907d921cd251dc38a0c7bdb1b4462ea244e0ef2d952878cad3a6369c5a4f14d71352cbc70e02610db601bcaa5e33ab9f1d0edbc49684abafa2d6734914535581c9742e9f2952342440ed08f9f264930e4c1db4534ec2a86d765e0bc080186b1c2d53f48d9d542c4d4fb20f71427b926aaf677ab7db4757285617ad7a32437a4e4d5060fb357d8769388a4e6621e8c1c825033dd8b46529ebe00ed7d7b710d6f701fc947e31e6726395e9e4ac2dc5f9b2d200d51943cbfb5d126dbf80832efadc5420075d43694c959b9d9ba331e7d3ff4538eba3ed08c424fc29d6b60e4e3fcdf4e41d875fddb1a86622a16bb4e21199559d206d85f74777a70e4833a90dfd5e1a1bcb');
INSERT INTO event_journal VALUES(105,'trail|mail',3,0,'7dc479a5-084e-4f12-8a3e-dbb220616c44',1798736461253,'',7801,'1',NULL,NULL,NULL,X'b6040000000000000395f82eb4a2a82f07d49e0c2a95d3016b0000000000000000000057484f4cc57374726169745f6d61696c5f6578745f34343438376339b639c1010000000000aa302d312d3131353b313b3134313230373b313739383733363436313b62696e6c6f672e303030303032406dcdf7f063060001e601810297f9c8d85256d1f50925fc1a1b663ffe1a3dce04c7dcf8533809e0547c829b395ae153f5a937fbb7268654d7358c1588d9ef119c0c985e9e8e410b61939919806dc7cab847672f809861c9928694b2eff0edf43fd55dd1abe272ca3c821dd05c266ef5cbe022cd1a1c614192578516f5f0edf6540710088c4bed106e2ee5e31c318ffadb6c8d195fdbd51409d40fd4cc36aa8d44c368c8992a4af20a9355d7eab73c17d3973ac6892ae6cd2164a00c46a61b5e72a08c7bc0077f8bff57aca4dab68b9cb0c28693e9425259f6feff0496054c7032f2d6420268aee8301035a9e032496537cba35842da8f2e31321805cea6115ea68196485f1b0efdfc7d368f9aaf');
INSERT INTO event_journal VALUES(106,'coordinator',56,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461642,'',7802,'1',NULL,NULL,NULL,X'2f020366696c65f324080992fde1d0d96805010202001c0409000900000c000900050003633763363338393366353261643639e2');
INSERT INTO event_journal VALUES(107,'replicat.files.1798736461148',1,0,'cf1667ae-2a79-40c0-95cc-d430f9cab753',1798736461646,'',7802,'1',NULL,NULL,NULL,X'40010992fde1d0d968');
INSERT INTO event_journal VALUES(108,'coordinator',57,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736461680,'',7802,'1',NULL,NULL,NULL,X'2f02036c616be5240809e0fde1d0d96805010202001c0409000900000c000900050003656363666464633236653837323335b5');
INSERT INTO event_journal VALUES(109,'replicat.lake.1798736461156',1,0,'080ea6c1-a098-493f-82df-1ba07cef9478',1798736461685,'',7802,'1',NULL,NULL,NULL,X'400109e0fde1d0d968');
INSERT INTO event_journal VALUES(110,'extract.mail_ext.1798736461111',2,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736463170,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b609f2840e09000900090009d685e2d0d96809040c013f02036d61696c2e6c65747465f20d0203494e53455254d3090403555044415445d30902');
INSERT INTO event_journal VALUES(111,'trail|stock_my',4,0,'be43c1be-5d04-4aaf-92a0-e65a314c0388',1798736463191,'',7801,'1',NULL,NULL,NULL,X'530500000000000004d0920dfa37b2c61a519d50392c8f40e60000000000000000000057484f4cc57374726169745f73746f636b5f6d795f6578745f37646665383336b639c1010000000000aa302d312d3131353b313b3134313230373b313739383733363436313b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(112,'trail|stock_pg',4,0,'9a8a91fa-61a5-4ab2-a031-09c5aa4305f4',1798736463192,'',7801,'1',NULL,NULL,NULL,X'5305000000000000043b866a204c8a66c60dce12fd9f38ce4b0000000000000000000057484f4cc57374726169745f73746f636b5f70675f6578745f31346666333365b839c1010000000000aa302d312d3131353b313b3134313230373b313739383733363436313b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(113,'replicat.files.1798736461148',2,0,'cf1667ae-2a79-40c0-95cc-d430f9cab753',1798736463450,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b609f2840e0906090009921a09a28de2d0d96809040c013f02036d61696c2e6c65747465f20d0203494e53455254d3090403555044415445d30902');
INSERT INTO event_journal VALUES(114,'replicat.lake.1798736461156',2,0,'080ea6c1-a098-493f-82df-1ba07cef9478',1798736463453,'',7802,'1',NULL,NULL,NULL,X'430318060381090009000900090009c885e2d0d96809000c00');
INSERT INTO event_journal VALUES(115,'coordinator',58,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736463965,'',7802,'1',NULL,NULL,NULL,X'2f020366696c65f3240809b8a1e2d0d96805000202001c0409000900000c000900050000');
INSERT INTO event_journal VALUES(116,'replicat.files.1798736461148',3,0,'cf1667ae-2a79-40c0-95cc-d430f9cab753',1798736463970,'',7802,'1',NULL,NULL,NULL,X'410109b8a1e2d0d968');
INSERT INTO event_journal VALUES(117,'coordinator',59,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736463983,'',7802,'1',NULL,NULL,NULL,X'2f02036c616be5240809dea1e2d0d96805000202001c0409000900000c000900050000');
INSERT INTO event_journal VALUES(118,'replicat.lake.1798736461156',3,0,'080ea6c1-a098-493f-82df-1ba07cef9478',1798736463986,'',7802,'1',NULL,NULL,NULL,X'410109dea1e2d0d968');
INSERT INTO event_journal VALUES(119,'replicat.lake.1798736461156',4,0,'080ea6c1-a098-493f-82df-1ba07cef9478',1798736463988,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b609f2840e0906090009d62d09e6a0e2d0d96809040c013f02036d61696c2e6c65747465f20d0203494e53455254d3090403555044415445d30902');
INSERT INTO event_journal VALUES(120,'trail|mail',4,0,'7dc479a5-084e-4f12-8a3e-dbb220616c44',1798736464019,'',7801,'1',NULL,NULL,NULL,X'a40600000000000004a6bf9522875dfb6295f82eb4a2a82f070000000000000000000057484f4cc57374726169745f6d61696c5f6578745f34343438376339b609c9010000000000aa302d312d3131373b313b3134313731393b313739383733363436343b62696e6c6f672e3030303030320034fbf7f063060001ff019602f0607139e8d3c6f1824f2d46167abc0e650d66434623b5c12c5bc5172365fccdd6890030be9d5e57954aca4f4aded11dcac640fe0de8fb19704108b15e9bdf63d31444eff1cf45e1c0ffcbf9469156a756fbdc4a4b0f416bb463e00d5b047e4bd0bcb75d96f67fc63788c1b1d8ebd7900bcafb493cc0b42a2c9cfcc7a3d0e8f7d098dd880470163a6f79a67c128bfc100d5b860f1b039ef8908ee110ace2fb20442f77d4748cc7425de9f33b4158b08cce17b2b36a3c2b9cbfa333d2cd17906b27e1c46785b230acd58a88dc0e033862a0506daf06f30b602e52d59434a0612178197d9930da5762972d1c63c8a8f7eb86e8e9b0146375f8bf17b94fbc2ccb0f3c56a03cb24d1b590783cea8cec678d4b919e8e839a2');
INSERT INTO event_journal VALUES(121,'coordinator',60,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464128,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080980a4e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(122,'extract.mail_ext.1798736461111',3,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464130,'',7802,'1',NULL,NULL,NULL,X'41010980a4e2d0d968');
INSERT INTO event_journal VALUES(123,'extract.mail_ext.1798736461111',4,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464135,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e09000900092a09aaa2e2d0d96809040c013f02036d61696c2e6c65747465f20d020344454c455445d3090203494e53455254d30902');
INSERT INTO event_journal VALUES(124,'coordinator',61,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464151,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(125,'coordinator',62,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464151,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(126,'coordinator',63,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464151,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809aca4e2d0d96805010202036d6169ec1c0409000900000c000900050003353262346462376130383064663639e6');
INSERT INTO event_journal VALUES(127,'extract.mail_ext.1798736461111',5,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464155,'',7802,'1',NULL,NULL,NULL,X'400109aca4e2d0d968');
INSERT INTO event_journal VALUES(128,'coordinator',64,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464251,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809f6a5e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(129,'extract.mail_ext.1798736461111',6,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464255,'',7802,'1',NULL,NULL,NULL,X'410109f6a5e2d0d968');
INSERT INTO event_journal VALUES(130,'extract.mail_ext.1798736461111',7,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464258,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009dc0309dca5e2d0d96809000c00');
INSERT INTO event_journal VALUES(131,'coordinator',65,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464272,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(132,'coordinator',66,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464272,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(133,'coordinator',67,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464272,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f42408099ea6e2d0d96805010202036d6169ec1c0409000900000c000900050003646162326431356534303436333933b0');
INSERT INTO event_journal VALUES(134,'extract.mail_ext.1798736461111',8,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464276,'',7802,'1',NULL,NULL,NULL,X'4001099ea6e2d0d968');
INSERT INTO event_journal VALUES(135,'coordinator',68,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464324,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080986a7e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(136,'extract.mail_ext.1798736461111',9,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464327,'',7802,'1',NULL,NULL,NULL,X'41010986a7e2d0d968');
INSERT INTO event_journal VALUES(137,'extract.mail_ext.1798736461111',10,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464331,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009f20409f2a6e2d0d96809000c00');
INSERT INTO event_journal VALUES(138,'coordinator',69,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464344,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(139,'coordinator',70,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464344,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(140,'coordinator',71,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464344,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809aea7e2d0d96805010202036d6169ec1c0409000900000c000900050003323937343063656162643361656633b8');
INSERT INTO event_journal VALUES(141,'extract.mail_ext.1798736461111',11,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464347,'',7802,'1',NULL,NULL,NULL,X'400109aea7e2d0d968');
INSERT INTO event_journal VALUES(142,'coordinator',72,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464411,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809b4a8e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(143,'extract.mail_ext.1798736461111',12,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464414,'',7802,'1',NULL,NULL,NULL,X'410109b4a8e2d0d968');
INSERT INTO event_journal VALUES(144,'extract.mail_ext.1798736461111',13,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464418,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000982060982a8e2d0d96809000c00');
INSERT INTO event_journal VALUES(145,'coordinator',73,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464432,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(146,'coordinator',74,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464432,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(147,'coordinator',75,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464432,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809dea8e2d0d96805010202036d6169ec1c0409000900000c0009000500036538373861303235376533366438e1');
INSERT INTO event_journal VALUES(148,'extract.mail_ext.1798736461111',14,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464439,'',7802,'1',NULL,NULL,NULL,X'400109dea8e2d0d968');
INSERT INTO event_journal VALUES(149,'coordinator',76,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464484,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c8a9e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(150,'extract.mail_ext.1798736461111',15,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464487,'',7802,'1',NULL,NULL,NULL,X'410109c8a9e2d0d968');
INSERT INTO event_journal VALUES(151,'extract.mail_ext.1798736461111',16,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464491,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009b40709b4a9e2d0d96809000c00');
INSERT INTO event_journal VALUES(152,'coordinator',77,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464506,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(153,'coordinator',78,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464506,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(154,'coordinator',79,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464506,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809f0a9e2d0d96805010202036d6169ec1c0409000900000c000900050003366530373961326132316561663161e5');
INSERT INTO event_journal VALUES(155,'extract.mail_ext.1798736461111',17,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464510,'',7802,'1',NULL,NULL,NULL,X'400109f0a9e2d0d968');
INSERT INTO event_journal VALUES(156,'coordinator',80,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464579,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080986abe2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(157,'extract.mail_ext.1798736461111',18,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464582,'',7802,'1',NULL,NULL,NULL,X'41010986abe2d0d968');
INSERT INTO event_journal VALUES(158,'extract.mail_ext.1798736461111',19,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464587,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009ce0809ceaae2d0d96809000c00');
INSERT INTO event_journal VALUES(159,'coordinator',81,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464598,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(160,'coordinator',82,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464598,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(161,'coordinator',83,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464598,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809acabe2d0d96805010202036d6169ec1c0409000900000c000900050003353038653039626338653634306233b6');
INSERT INTO event_journal VALUES(162,'extract.mail_ext.1798736461111',20,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464604,'',7802,'1',NULL,NULL,NULL,X'400109acabe2d0d968');
INSERT INTO event_journal VALUES(163,'coordinator',84,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464651,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080994ace2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(164,'extract.mail_ext.1798736461111',21,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464655,'',7802,'1',NULL,NULL,NULL,X'41010994ace2d0d968');
INSERT INTO event_journal VALUES(165,'extract.mail_ext.1798736461111',22,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464658,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009800a0980ace2d0d96809000c00');
INSERT INTO event_journal VALUES(166,'coordinator',85,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464675,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(167,'coordinator',86,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464675,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(168,'coordinator',87,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464675,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c4ace2d0d96805010202036d6169ec1c0409000900000c000900050003373431353463383963373166663365b2');
INSERT INTO event_journal VALUES(169,'extract.mail_ext.1798736461111',23,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464679,'',7802,'1',NULL,NULL,NULL,X'400109c4ace2d0d968');
INSERT INTO event_journal VALUES(170,'coordinator',88,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464720,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809a0ade2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(171,'extract.mail_ext.1798736461111',24,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464722,'',7802,'1',NULL,NULL,NULL,X'410109a0ade2d0d968');
INSERT INTO event_journal VALUES(172,'extract.mail_ext.1798736461111',25,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464726,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e09000900098c0b098cade2d0d96809000c00');
INSERT INTO event_journal VALUES(173,'coordinator',89,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464740,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(174,'coordinator',90,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464740,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(175,'coordinator',91,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464740,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c6ade2d0d96805010202036d6169ec1c0409000900000c000900050003393461326264303438366432323234e2');
INSERT INTO event_journal VALUES(176,'extract.mail_ext.1798736461111',26,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464745,'',7802,'1',NULL,NULL,NULL,X'400109c6ade2d0d968');
INSERT INTO event_journal VALUES(177,'coordinator',92,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464791,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809acaee2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(178,'extract.mail_ext.1798736461111',27,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464793,'',7802,'1',NULL,NULL,NULL,X'410109acaee2d0d968');
INSERT INTO event_journal VALUES(179,'extract.mail_ext.1798736461111',28,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464798,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009940c0994aee2d0d96809000c00');
INSERT INTO event_journal VALUES(180,'coordinator',93,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464809,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(181,'coordinator',94,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464809,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(182,'coordinator',95,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464809,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d2aee2d0d96805010202036d6169ec1c0409000900000c0009000500036463373161663838376363386465b4');
INSERT INTO event_journal VALUES(183,'extract.mail_ext.1798736461111',29,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464813,'',7802,'1',NULL,NULL,NULL,X'400109d2aee2d0d968');
INSERT INTO event_journal VALUES(184,'coordinator',96,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464876,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d6afe2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(185,'extract.mail_ext.1798736461111',30,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464878,'',7802,'1',NULL,NULL,NULL,X'410109d6afe2d0d968');
INSERT INTO event_journal VALUES(186,'extract.mail_ext.1798736461111',31,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464882,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009a20d09a2afe2d0d96809000c00');
INSERT INTO event_journal VALUES(187,'coordinator',97,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464897,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(188,'coordinator',98,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464897,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(189,'coordinator',99,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464897,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080980b0e2d0d96805010202036d6169ec1c0409000900000c000900050003343636363062636262626462333232b1');
INSERT INTO event_journal VALUES(190,'extract.mail_ext.1798736461111',32,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464900,'',7802,'1',NULL,NULL,NULL,X'40010980b0e2d0d968');
INSERT INTO event_journal VALUES(191,'trail|shop_pg',4,0,'45cf749d-506c-448e-8da2-a552780bd8d4',1798736464923,'',7801,'1',NULL,NULL,NULL,X'1b07000000000000048e63f1a85329556a2408cf8ba04a9d480000000000000000000057484f4cc57374726169745f73686f705f70675f6578745f32663233643966e409c9010000000000aa302d312d3131373b313b3134313731393b313739383733363436343b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(192,'coordinator',100,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736464965,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080988b1e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(193,'extract.mail_ext.1798736461111',33,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464988,'',7802,'1',NULL,NULL,NULL,X'41010988b1e2d0d968');
INSERT INTO event_journal VALUES(194,'extract.mail_ext.1798736461111',34,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736464991,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009d60e09d6b0e2d0d96809000c00');
INSERT INTO event_journal VALUES(195,'coordinator',101,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465005,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(196,'coordinator',102,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465005,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(197,'coordinator',103,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465005,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d8b1e2d0d96805010202036d6169ec1c0409000900000c000900050003346331353335316263396235646639b5');
INSERT INTO event_journal VALUES(198,'extract.mail_ext.1798736461111',35,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465008,'',7802,'1',NULL,NULL,NULL,X'400109d8b1e2d0d968');
INSERT INTO event_journal VALUES(199,'coordinator',104,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465074,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809e4b2e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(200,'extract.mail_ext.1798736461111',36,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465077,'',7802,'1',NULL,NULL,NULL,X'410109e4b2e2d0d968');
INSERT INTO event_journal VALUES(201,'extract.mail_ext.1798736461111',37,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465081,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009ae1009aeb2e2d0d96809000c00');
INSERT INTO event_journal VALUES(202,'coordinator',105,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465094,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(203,'coordinator',106,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465094,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(204,'coordinator',107,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465094,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f42408098ab3e2d0d96805010202036d6169ec1c0409000900000c000900050003396133323734346361346335323164e6');
INSERT INTO event_journal VALUES(205,'extract.mail_ext.1798736461111',38,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465097,'',7802,'1',NULL,NULL,NULL,X'4001098ab3e2d0d968');
INSERT INTO event_journal VALUES(206,'coordinator',108,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465160,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f42408098eb4e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(207,'extract.mail_ext.1798736461111',39,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465163,'',7802,'1',NULL,NULL,NULL,X'4101098eb4e2d0d968');
INSERT INTO event_journal VALUES(208,'extract.mail_ext.1798736461111',40,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465167,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009d81109d8b3e2d0d96809000c00');
INSERT INTO event_journal VALUES(209,'coordinator',109,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465181,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(210,'coordinator',110,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465181,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(211,'coordinator',111,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465181,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809b8b4e2d0d96805010202036d6169ec1c0409000900000c000900050003313063326331303030333635373037e1');
INSERT INTO event_journal VALUES(212,'extract.mail_ext.1798736461111',41,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465184,'',7802,'1',NULL,NULL,NULL,X'400109b8b4e2d0d968');
INSERT INTO event_journal VALUES(213,'coordinator',112,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465229,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f42408099ab5e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(214,'extract.mail_ext.1798736461111',42,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465231,'',7802,'1',NULL,NULL,NULL,X'4101099ab5e2d0d968');
INSERT INTO event_journal VALUES(215,'extract.mail_ext.1798736461111',43,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465235,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000986130986b5e2d0d96809000c00');
INSERT INTO event_journal VALUES(216,'coordinator',113,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465249,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(217,'coordinator',114,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465249,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(218,'coordinator',115,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465249,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c0b5e2d0d96805010202036d6169ec1c0409000900000c000900050003396130656238623931303666343632b2');
INSERT INTO event_journal VALUES(219,'extract.mail_ext.1798736461111',44,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465252,'',7802,'1',NULL,NULL,NULL,X'400109c0b5e2d0d968');
INSERT INTO event_journal VALUES(220,'coordinator',116,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465296,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809a0b6e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(221,'extract.mail_ext.1798736461111',45,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465298,'',7802,'1',NULL,NULL,NULL,X'410109a0b6e2d0d968');
INSERT INTO event_journal VALUES(222,'extract.mail_ext.1798736461111',46,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465301,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000988140988b6e2d0d96809000c00');
INSERT INTO event_journal VALUES(223,'coordinator',117,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465314,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(224,'coordinator',118,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465314,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(225,'coordinator',119,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465314,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c4b6e2d0d96805010202036d6169ec1c0409000900000c0009000500033732356237326237343763396162e2');
INSERT INTO event_journal VALUES(226,'extract.mail_ext.1798736461111',47,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465317,'',7802,'1',NULL,NULL,NULL,X'400109c4b6e2d0d968');
INSERT INTO event_journal VALUES(227,'coordinator',120,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465361,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809a0b7e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(228,'extract.mail_ext.1798736461111',48,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465366,'',7802,'1',NULL,NULL,NULL,X'410109a0b7e2d0d968');
INSERT INTO event_journal VALUES(229,'extract.mail_ext.1798736461111',49,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465369,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e09000900098c15098cb7e2d0d96809000c00');
INSERT INTO event_journal VALUES(230,'coordinator',121,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465382,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(231,'coordinator',122,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465382,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(232,'coordinator',123,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465382,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809ccb7e2d0d96805010202036d6169ec1c0409000900000c000900050003666637386139373462306635303334b4');
INSERT INTO event_journal VALUES(233,'extract.mail_ext.1798736461111',50,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465385,'',7802,'1',NULL,NULL,NULL,X'400109ccb7e2d0d968');
INSERT INTO event_journal VALUES(234,'coordinator',124,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465429,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809aab8e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(235,'extract.mail_ext.1798736461111',51,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465431,'',7802,'1',NULL,NULL,NULL,X'410109aab8e2d0d968');
INSERT INTO event_journal VALUES(236,'extract.mail_ext.1798736461111',52,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465435,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000994160994b8e2d0d96809000c00');
INSERT INTO event_journal VALUES(237,'coordinator',125,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465448,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(238,'coordinator',126,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465448,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(239,'coordinator',127,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465448,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809ceb8e2d0d96805010202036d6169ec1c0409000900000c000900050003373130363362636164346339646433b5');
INSERT INTO event_journal VALUES(240,'extract.mail_ext.1798736461111',53,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465451,'',7802,'1',NULL,NULL,NULL,X'400109ceb8e2d0d968');
INSERT INTO event_journal VALUES(241,'coordinator',128,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465516,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d6b9e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(242,'extract.mail_ext.1798736461111',54,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465520,'',7802,'1',NULL,NULL,NULL,X'410109d6b9e2d0d968');
INSERT INTO event_journal VALUES(243,'extract.mail_ext.1798736461111',55,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465523,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009a01709a0b9e2d0d96809000c00');
INSERT INTO event_journal VALUES(244,'coordinator',129,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465535,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(245,'coordinator',130,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465535,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(246,'coordinator',131,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465535,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809feb9e2d0d96805010202036d6169ec1c0409000900000c000900050003633161363335393037643535643538b6');
INSERT INTO event_journal VALUES(247,'extract.mail_ext.1798736461111',56,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465539,'',7802,'1',NULL,NULL,NULL,X'400109feb9e2d0d968');
INSERT INTO event_journal VALUES(248,'coordinator',132,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465604,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080988bbe2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(249,'extract.mail_ext.1798736461111',57,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465606,'',7802,'1',NULL,NULL,NULL,X'41010988bbe2d0d968');
INSERT INTO event_journal VALUES(250,'extract.mail_ext.1798736461111',58,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465609,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009de1809debae2d0d96809000c00');
INSERT INTO event_journal VALUES(251,'coordinator',133,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465627,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(252,'coordinator',134,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465627,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(253,'coordinator',135,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465627,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809b6bbe2d0d96805010202036d6169ec1c0409000900000c000900050003366530633431366530353765363531b0');
INSERT INTO event_journal VALUES(254,'extract.mail_ext.1798736461111',59,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465630,'',7802,'1',NULL,NULL,NULL,X'400109b6bbe2d0d968');
INSERT INTO event_journal VALUES(255,'coordinator',136,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465676,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080996bce2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(256,'extract.mail_ext.1798736461111',60,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465678,'',7802,'1',NULL,NULL,NULL,X'41010996bce2d0d968');
INSERT INTO event_journal VALUES(257,'extract.mail_ext.1798736461111',61,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465682,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009fe1909febbe2d0d96809000c00');
INSERT INTO event_journal VALUES(258,'coordinator',137,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465695,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(259,'coordinator',138,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465695,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(260,'coordinator',139,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465695,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809bebce2d0d96805010202036d6169ec1c0409000900000c000900050003626332393134323038646161333232b4');
INSERT INTO event_journal VALUES(261,'extract.mail_ext.1798736461111',62,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465700,'',7802,'1',NULL,NULL,NULL,X'400109bebce2d0d968');
INSERT INTO event_journal VALUES(262,'coordinator',140,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465761,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c2bde2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(263,'extract.mail_ext.1798736461111',63,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465764,'',7802,'1',NULL,NULL,NULL,X'410109c2bde2d0d968');
INSERT INTO event_journal VALUES(264,'extract.mail_ext.1798736461111',64,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465766,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e09000900099c1b099cbde2d0d96809000c00');
INSERT INTO event_journal VALUES(265,'coordinator',141,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465787,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(266,'coordinator',142,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465787,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(267,'coordinator',143,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465787,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809f4bde2d0d96805010202036d6169ec1c0409000900000c000900050003383337653334383631656664643735b7');
INSERT INTO event_journal VALUES(268,'extract.mail_ext.1798736461111',65,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465790,'',7802,'1',NULL,NULL,NULL,X'400109f4bde2d0d968');
INSERT INTO event_journal VALUES(269,'coordinator',144,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465834,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d4bee2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(270,'extract.mail_ext.1798736461111',66,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465836,'',7802,'1',NULL,NULL,NULL,X'410109d4bee2d0d968');
INSERT INTO event_journal VALUES(271,'extract.mail_ext.1798736461111',67,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465839,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009c01c09c0bee2d0d96809000c00');
INSERT INTO event_journal VALUES(272,'coordinator',145,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465853,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(273,'coordinator',146,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465853,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(274,'coordinator',147,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465853,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809f4bee2d0d96805010202036d6169ec1c0409000900000c000900050003373765323562653866363433333837e6');
INSERT INTO event_journal VALUES(275,'extract.mail_ext.1798736461111',68,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465857,'',7802,'1',NULL,NULL,NULL,X'400109f4bee2d0d968');
INSERT INTO event_journal VALUES(276,'coordinator',148,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465903,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809dabfe2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(277,'extract.mail_ext.1798736461111',69,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465905,'',7802,'1',NULL,NULL,NULL,X'410109dabfe2d0d968');
INSERT INTO event_journal VALUES(278,'extract.mail_ext.1798736461111',70,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465909,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009c01d09c0bfe2d0d96809000c00');
INSERT INTO event_journal VALUES(279,'coordinator',149,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465921,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(280,'coordinator',150,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465921,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(281,'coordinator',151,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465921,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080980c0e2d0d96805010202036d6169ec1c0409000900000c000900050003653565353964336238353738393634e3');
INSERT INTO event_journal VALUES(282,'extract.mail_ext.1798736461111',71,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465923,'',7802,'1',NULL,NULL,NULL,X'40010980c0e2d0d968');
INSERT INTO event_journal VALUES(283,'trail|shop_my',6,0,'8ab1bbe3-d6bb-40ad-a695-9544fe66aea0',1798736465927,'',7801,'1',NULL,NULL,NULL,X'0609000000000000069e6e51bfc8b7e52bc5c61f85d3ed840d0000000000000000000057484f4cc57374726169745f73686f705f6d795f6578745f34303061623831b309c9010000000000aa302d312d3131373b313b3134313731393b313739383733363436343b62696e6c6f672e3030303030320000000000000000000000');
INSERT INTO event_journal VALUES(284,'coordinator',152,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736465987,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080984c1e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(285,'extract.mail_ext.1798736461111',72,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465990,'',7802,'1',NULL,NULL,NULL,X'41010984c1e2d0d968');
INSERT INTO event_journal VALUES(286,'extract.mail_ext.1798736461111',73,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736465992,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009de1e09dec0e2d0d96809000c00');
INSERT INTO event_journal VALUES(287,'coordinator',153,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466006,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(288,'coordinator',154,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466006,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(289,'coordinator',155,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466006,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809aac1e2d0d96805010202036d6169ec1c0409000900000c000900050003633564333164303264626138623337e2');
INSERT INTO event_journal VALUES(290,'extract.mail_ext.1798736461111',74,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466009,'',7802,'1',NULL,NULL,NULL,X'400109aac1e2d0d968');
INSERT INTO event_journal VALUES(291,'coordinator',156,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466069,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809a8c2e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(292,'extract.mail_ext.1798736461111',75,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466071,'',7802,'1',NULL,NULL,NULL,X'410109a8c2e2d0d968');
INSERT INTO event_journal VALUES(293,'extract.mail_ext.1798736461111',76,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466074,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000980200980c2e2d0d96809000c00');
INSERT INTO event_journal VALUES(294,'coordinator',157,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466084,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(295,'coordinator',158,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466084,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(296,'coordinator',159,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466084,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c8c2e2d0d96805010202036d6169ec1c0409000900000c000900050003313733376630356263396163653235b3');
INSERT INTO event_journal VALUES(297,'extract.mail_ext.1798736461111',77,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466087,'',7802,'1',NULL,NULL,NULL,X'400109c8c2e2d0d968');
INSERT INTO event_journal VALUES(298,'coordinator',160,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466135,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809acc3e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(299,'extract.mail_ext.1798736461111',78,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466137,'',7802,'1',NULL,NULL,NULL,X'410109acc3e2d0d968');
INSERT INTO event_journal VALUES(300,'extract.mail_ext.1798736461111',79,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466140,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000992210992c3e2d0d96809000c00');
INSERT INTO event_journal VALUES(301,'coordinator',161,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466152,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(302,'coordinator',162,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466152,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(303,'coordinator',163,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466152,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d0c3e2d0d96805010202036d6169ec1c0409000900000c0009000500036233396265323635363835343761b4');
INSERT INTO event_journal VALUES(304,'extract.mail_ext.1798736461111',80,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466156,'',7802,'1',NULL,NULL,NULL,X'400109d0c3e2d0d968');
INSERT INTO event_journal VALUES(305,'coordinator',164,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466199,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809aec4e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(306,'extract.mail_ext.1798736461111',81,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466201,'',7802,'1',NULL,NULL,NULL,X'410109aec4e2d0d968');
INSERT INTO event_journal VALUES(307,'extract.mail_ext.1798736461111',82,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466204,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000996220996c4e2d0d96809000c00');
INSERT INTO event_journal VALUES(308,'coordinator',165,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466217,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(309,'coordinator',166,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466217,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(310,'coordinator',167,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466217,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d0c4e2d0d96805010202036d6169ec1c0409000900000c000900050003626630306430383763376231616131e5');
INSERT INTO event_journal VALUES(311,'extract.mail_ext.1798736461111',83,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466220,'',7802,'1',NULL,NULL,NULL,X'400109d0c4e2d0d968');
INSERT INTO event_journal VALUES(312,'coordinator',168,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466264,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809aec5e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(313,'extract.mail_ext.1798736461111',84,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466266,'',7802,'1',NULL,NULL,NULL,X'410109aec5e2d0d968');
INSERT INTO event_journal VALUES(314,'extract.mail_ext.1798736461111',85,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466271,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e090009000998230998c5e2d0d96809000c00');
INSERT INTO event_journal VALUES(315,'coordinator',169,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466285,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(316,'coordinator',170,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466285,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(317,'coordinator',171,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466285,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809d8c5e2d0d96805010202036d6169ec1c0409000900000c000900050003663766366461376531316632653334e1');
INSERT INTO event_journal VALUES(318,'extract.mail_ext.1798736461111',86,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466289,'',7802,'1',NULL,NULL,NULL,X'400109d8c5e2d0d968');
INSERT INTO event_journal VALUES(319,'coordinator',172,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466387,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809a4c7e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(320,'extract.mail_ext.1798736461111',87,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466391,'',7802,'1',NULL,NULL,NULL,X'410109a4c7e2d0d968');
INSERT INTO event_journal VALUES(321,'extract.mail_ext.1798736461111',88,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466397,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009e82409e8c6e2d0d96809000c00');
INSERT INTO event_journal VALUES(322,'coordinator',173,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466417,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(323,'coordinator',174,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466417,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(324,'coordinator',175,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466417,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809dcc7e2d0d96805010202036d6169ec1c0409000900000c000900050003396631613034316566393234633137b5');
INSERT INTO event_journal VALUES(325,'extract.mail_ext.1798736461111',89,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466422,'',7802,'1',NULL,NULL,NULL,X'400109dcc7e2d0d968');
INSERT INTO event_journal VALUES(326,'coordinator',176,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466498,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f424080982c9e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(327,'extract.mail_ext.1798736461111',90,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466500,'',7802,'1',NULL,NULL,NULL,X'41010982c9e2d0d968');
INSERT INTO event_journal VALUES(328,'extract.mail_ext.1798736461111',91,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466505,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009c42609c4c8e2d0d96809000c00');
INSERT INTO event_journal VALUES(329,'coordinator',177,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466520,'',7802,'1',NULL,NULL,NULL,X'3202036d61696c5f6578f40c01036d6169ec');
INSERT INTO event_journal VALUES(330,'coordinator',178,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466520,'',7802,'1',NULL,NULL,NULL,X'3102036d6169ec036d61696c5f6578f4');
INSERT INTO event_journal VALUES(331,'coordinator',179,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466520,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809b0c9e2d0d96805010202036d6169ec1c0409000900000c000900050003333663393665616431393133326331b4');
INSERT INTO event_journal VALUES(332,'extract.mail_ext.1798736461111',92,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736466525,'',7802,'1',NULL,NULL,NULL,X'400109b0c9e2d0d968');
INSERT INTO event_journal VALUES(333,'coordinator',180,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736466773,'',7802,'1',NULL,NULL,NULL,X'38030373686f705f70675f7265f01d0209a4cde2d0d9680373686f702e6272616ee40900');
INSERT INTO event_journal VALUES(334,'trail|stock_pg',5,0,'9a8a91fa-61a5-4ab2-a031-09c5aa4305f4',1798736467036,'',7801,'1',NULL,NULL,NULL,X'700600000000000005cc4d5ece55aa4fb13b866a204c8a66c60000000000000000000057484f4cc57374726169745f73746f636b5f70675f6578745f31346666333365b80ac9010000000000aa302d312d3131373b313b3134313731393b313739383733363436343b62696e6c6f672e303030303032788329f8f0630600001c1d500109c901000100f004788329f8f0630600008109626172726965f202');
INSERT INTO event_journal VALUES(335,'trail|stock_my',5,0,'be43c1be-5d04-4aaf-92a0-e65a314c0388',1798736467134,'',7801,'1',NULL,NULL,NULL,X'7006000000000000050580f39629253963d0920dfa37b2c61a0000000000000000000057484f4cc57374726169745f73746f636b5f6d795f6578745f37646665383336b60ac9010000000000aa302d312d3131373b313b3134313731393b313739383733363436343b62696e6c6f672e30303030303248022bf8f0630600001c1d500109c901000100f00448022bf8f0630600008109626172726965f202');
INSERT INTO event_journal VALUES(336,'coordinator',181,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736467182,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f70675f6578f4240809dcd3e2d0d968050002020373686f705f70675f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(337,'extract.shop_pg_ext.1798736458343',3,0,'559b3502-7682-4c5f-aa4a-f9fe4601dc94',1798736467186,'',7802,'1',NULL,NULL,NULL,X'410109dcd3e2d0d968');
INSERT INTO event_journal VALUES(338,'extract.shop_pg_ext.1798736458343',4,0,'559b3502-7682-4c5f-aa4a-f9fe4601dc94',1798736467193,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f70675f6578745f32663233643966e40992a40e09000900090009e2cfe2d0d96809000c00');
INSERT INTO event_journal VALUES(339,'coordinator',182,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736467207,'',7802,'1',NULL,NULL,NULL,X'2f020373686f705f6d795f6578f42408098cd4e2d0d968050002020373686f705f6d795f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(340,'extract.shop_my_ext.1798736458839',3,0,'00453c92-3581-40c3-bd45-2b47e0d80e4f',1798736467213,'',7802,'1',NULL,NULL,NULL,X'4101098cd4e2d0d968');
INSERT INTO event_journal VALUES(341,'extract.shop_my_ext.1798736458839',4,0,'00453c92-3581-40c3-bd45-2b47e0d80e4f',1798736467218,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73686f705f6d795f6578745f34303061623831b30992a40e09000900090009eacfe2d0d96809000c00');
INSERT INTO event_journal VALUES(342,'coordinator',183,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736467236,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f70675f6578f4240809c8d4e2d0d968050002020373746f636b5f70675f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(343,'extract.stock_pg_ext.1798736456499',3,0,'588f32a5-32a8-4978-b35b-c34943df17f2',1798736467243,'',7802,'1',NULL,NULL,NULL,X'410109c8d4e2d0d968');
INSERT INTO event_journal VALUES(344,'extract.stock_pg_ext.1798736456499',4,0,'588f32a5-32a8-4978-b35b-c34943df17f2',1798736467252,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73746f636b5f70675f6578745f31346666333365b80994a40e09000900090609bcd1e2d0d96809020c00');
INSERT INTO event_journal VALUES(345,'coordinator',184,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736467269,'',7802,'1',NULL,NULL,NULL,X'2f020373746f636b5f6d795f6578f424080988d5e2d0d968050002020373746f636b5f6d795f7372e31c0409000900000c000900050000');
INSERT INTO event_journal VALUES(346,'extract.stock_my_ext.1798736457164',3,0,'e3be35fb-76e1-499f-af4d-969ed6db2978',1798736467274,'',7802,'1',NULL,NULL,NULL,X'41010988d5e2d0d968');
INSERT INTO event_journal VALUES(347,'extract.stock_my_ext.1798736457164',4,0,'e3be35fb-76e1-499f-af4d-969ed6db2978',1798736467276,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f73746f636b5f6d795f6578745f37646665383336b60994a40e0900090009080982d3e2d0d96809020c00');
INSERT INTO event_journal VALUES(348,'coordinator',185,0,'7d2bb929-5cef-4da2-9b36-48cd82c9ca40',1798736467303,'',7802,'1',NULL,NULL,NULL,X'2f02036d61696c5f6578f4240809c4d5e2d0d96805000202036d6169ec1c0409000900000c000900050000');
INSERT INTO event_journal VALUES(349,'extract.mail_ext.1798736461111',93,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736467305,'',7802,'1',NULL,NULL,NULL,X'410109c4d5e2d0d968');
INSERT INTO event_journal VALUES(350,'extract.mail_ext.1798736461111',94,0,'7ea8fa71-ed56-4c79-a437-a288f8a619f1',1798736467309,'',7802,'1',NULL,NULL,NULL,X'43031806037374726169745f6d61696c5f6578745f34343438376339b60992a40e0900090009ae2809aecae2d0d96809000c00');
CREATE TABLE snapshot (
  persistence_id text not null,
  sequence_number bigint not null,
  created bigint not null,
  snapshot_ser_id integer not null,
  snapshot_ser_manifest text not null,
  snapshot_payload blob not null,
  meta_ser_id integer,
  meta_ser_manifest text,
  meta_payload blob,
  primary key (persistence_id, sequence_number)
);
INSERT INTO snapshot VALUES('coordinator',100,1798736464967,7802,'1',X'20040d09036d6169ec2104036d6169ec03fd015234545a435631646f49556539322b426a3932566a566d364a50576f754143526b4168594c486358674f58484c62694c4b7a385164545372587377666c3865506968344f676c4c63675651776a4c743470795950434e734d4e544d61762f316c716a5a68646d65726c324f4b6d7438592f62696b4f4c344d616b673d00000373686f705f6d795f7372e321040373686f705f6d795f7372e303fd0156325a615258784f4153466d582b6252756363306277647646334e33365931694f5a6e6c712f69694b74574d73305442726d326f6d537a747a2f4776624464475648383049696b474765494557673931306f31774874594c71364f4662564a6c334d754b3567444541596d31457257797044716576546f344430343d00000373686f705f6d795f7467f421040373686f705f6d795f7467f403c50257506c364d657a67626e693654506c4462616b3832544e4d4b7931446e716d6e313061554974344374486d5950433552497a63783556616b595855424a576e425244487a6b69454554452b5863795373745356464f6f6a37644e42737958624b6856525776724c49727872506f366a657168654768696f6d55386d2b69416e5045673d3d00000373686f705f70675f7372e321040373686f705f70675f7372e303fd0152756c7479666b7a5764436d573161412b3342316471303759526a3663465857445144722f343156546256765a3544337553754e65344d764b30464b6d2b4a3130584c7a53353777375246327756474d67594d427a625534376551434952684a786b30775848674865334c7842374848626b513369374f47666e633d00000373686f705f70675f7467f421040373686f705f70675f7467f403c5027362656548454c642f6f6157315a71305664456c54656a48596c4954557a7155574d6146774e726f373548454b3775762f777a6459636435326761322f56634d7a6955555258373371594a3050423239336e5534554152684f4a7747356970394243624e45707a4d4a6a527973643530495a4852394c5452797557657758387939326b6f00000373746f636b5f6d795f7372e321040373746f636b5f6d795f7372e303fd0165736a6b31364e7263377556796c316248545a386d377733304b394b2b797a7a4c655856692b677834696673412f69445a714b4367325369564851496a4f74656653562b3275304b7a4a73364330426331684e77677844504244396e59596c66682f36346f536353426d647335312b6b6247374a354832537a4b495100000373746f636b5f6d795f7467f421040373746f636b5f6d795f7467f403c502486264786934387a5549596b7452644d7947526b434b4d54684a7371316334726b79384b384c687a576a476e464570476b307a616d7566744b79636d357050515a485667394947574b5a72642b625351706775566973633349727362334f482f456a723438326a733265715541754b35346658714c695679334c5655596f7341556b553d00000373746f636b5f70675f7372e321040373746f636b5f70675f7372e303fd014a3335722b4333355570646950735435524c667671664d53514b46383466326d736d6e702b6f4d356e5253516561583378356b7765783430497146397133304e39504c613842426739504e5278476b75514e71625a2b4638713946734f63514a5a45445a532b2f3770444773446f59386c36382f2b3967645748333300000373746f636b5f70675f7467f421040373746f636b5f70675f7467f403c5024e41324b376350394c662b306d484d4d56367531357a2f59314e73556930425130462f77482f536a532f594c4a757243484d353038454e487355713466516f352b374a6e635132415951337877784245476a465649434b757a71414b744d644e5a777830733859575a7436384154464b517347325a496c70596969342f78786f776a6f6400000d0b0366696c65f322090366696c65f3235245504c494341d409b8f5e1d0d968240809b8a1e2d0d96805000202001c0409000900000c00090005000000001a04036d6169ec09020900090005000900036c616be52209036c616be5235245504c494341d409c8f5e1d0d968240809dea1e2d0d96805000202001c0409000900000c00090005000000001a04036d6169ec09020900090005000900036d61696c5f6578f42209036d61696c5f6578f423455854524143d409eef4e1d0d96824080988b1e2d0d96805000202036d6169ec1c0409000900000c000900050000037374726169745f6d61696c5f6578745f34343438376339b6170209d2e50d03a5302d312d3131333b313b343b313739383733363435353b62696e6c6f672e30303030303200050009000373686f705f6d795f6578f422090373686f705f6d795f6578f423455854524143d409aed1e1d0d968240809e8d1e1d0d968050102020373686f705f6d795f7372e31c0409000900000c000900050000037374726169745f73686f705f6d795f6578745f34303061623831b3170209e2cb0603a4302d312d35343b313b343b313739383733363435353b62696e6c6f672e30303030303200050009000373686f705f6d795f7265f022090373686f705f6d795f7265f0235245504c494341d409dad1e1d0d968240809c4ebe1d0d968050102040373686f705f6d795f7467f41c0409000900000c000900050003666133633265653239363063326264b1037374726169745f73686f705f6d795f6578745f34303061623831b3001a040373686f705f6df9090209000900050009000373686f705f70675f6578f422090373686f705f70675f6578f423455854524143d409cec9e1d0d96824080988cae1d0d968050102020373686f705f70675f7372e31c0409000900000c000900050000037374726169745f73686f705f70675f6578745f32663233643966e4170209f29f0503a4302d312d34333b313b343b313739383733363435353b62696e6c6f672e30303030303200050009000373686f705f70675f7265f022090373686f705f70675f7265f0235245504c494341d409f6c9e1d0d968240809d2e5e1d0d968050102040373686f705f70675f7467f41c0409000900000c000900050003386135626562393836623935393131b7037374726169745f73686f705f70675f6578745f32663233643966e4001a040373686f705f70e7090209000900050009000373746f636b5f6d795f6578f422090373746f636b5f6d795f6578f423455854524143d40998b7e1d0d968240809ccb7e1d0d968050102020373746f636b5f6d795f7372e31c0409000900000c000900050000037374726169745f73746f636b5f6d795f6578745f37646665383336b617020982fa0103a4302d312d31363b313b343b313739383733363435353b62696e6c6f672e30303030303200050009000373746f636b5f6d795f7265f022090373746f636b5f6d795f7265f0235245504c494341d409b8b7e1d0d968240809b0c2e1d0d968050102020373746f636b5f6d795f7467f41c0409000900000c000900050003346630396334383838373961343139b3037374726169745f73746f636b5f6d795f6578745f37646665383336b6001a040373746f636b5f6df9090209000900050009000373746f636b5f70675f6578f422090373746f636b5f70675f6578f423455854524143d409e6ace1d0d968240809d6ade1d0d968050102020373746f636b5f70675f7372e31c0409000900000c000900050000037374726169745f73746f636b5f70675f6578745f31346666333365b8170209f2ab0103a4302d312d31313b313b343b313739383733363435353b62696e6c6f672e30303030303200050009000373746f636b5f70675f7265f022090373746f636b5f70675f7265f0235245504c494341d409acade1d0d96824080994bde1d0d968050102020373746f636b5f70675f7467f41c0409000900000c000900050003646233343765306565306163643334b9037374726169745f73746f636b5f70675f6578745f31346666333365b8001a040373746f636b5f70e7090209000900050009000d05036d6169ec2503036d6169ec036d61696c5f6578f409000373686f705f6df925030373686f705f6df90373686f705f6d795f6578f409000373686f705f70e725030373686f705f70e70373686f705f70675f6578f409000373746f636b5f6df925030373746f636b5f6df90373746f636b5f6d795f6578f409000373746f636b5f70e725030373746f636b5f70e70373746f636b5f70675f6578f409000d00',NULL,NULL,NULL);
INSERT INTO snapshot VALUES('extract.mail_ext.1798736461111',50,1798736465387,7802,'1',X'3e0a09ccb7e2d0d9680501001806037374726169745f6d61696c5f6578745f34343438376339b60992a40e09000900098c15098cb7e2d0d9680908090a0d01036d61696c2e6c65747465f23f02036d61696c2e6c65747465f20d030344454c455445d3090203494e53455254d3090603555044415445d30902090009000900',NULL,NULL,NULL);
CREATE INDEX report_by_subject on report (subject, line);
CREATE INDEX discarded_by_subject on discarded (subject, line);
CREATE INDEX run_by_subject on run (subject, line);
CREATE INDEX audit_by_kind on audit_log (kind, line);
CREATE TRIGGER event_follows_the_last before insert on event_journal
when new.sequence_number <> 1 + coalesce(
  (select max(sequence_number) from event_journal where persistence_id = new.persistence_id), 0)
begin
  select raise(abort, 'the event does not follow the last one');
end;
COMMIT;
