BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('7ac41edaef754c01977105a00de34ebf','homework1',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('cb4b8e7c2bb94ab68574aedb0f5e611a','q1','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('e5cf2fa68d964cb3a54727f48d4ef26a','q1','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('99fd04e1e3cb45aa83bed42b35678402','q2','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('5946a80f2a0f4d9481d5f527e0dae44a','q2','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('6e915d41d23c43408b510f5ac05123ce','q3','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('7c2f762f54a64940bf000f3c2d9ff638','q3','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('e1038b00c5b04757ada44faf11d715b2','q4','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('21090f7b11834850af84f3ef955ba7d8','q4','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('511c217c60dd4da298afd3547a05b309','q5','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('fb1a13d3e3974cdbb4a5958968e416bd','q5','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('7193739873624b0480e09abc034b43ec','q6','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('44e2bfc2e2c84816bd39c0e90274f3e6','q6','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('a3c83c0051b848a8bd101207b2fff875','q7','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('82a99b9cda9c4fe8bd5aa9744e126512','q7','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('432e1967ffb1413099a26a8a11b553c6','q8','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('2b6a4e7590504d8787b6024f0f8a7be3','q8','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('0b7a8af93de74010b3c05b97fdff5aed','q9','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('53d6c763c0fc44fea8b1d9d11d75cd88','q9','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
INSERT INTO "base_cell" VALUES('fc8ca5ac403b4c3c854e6198705a177c','q10','aaa5ee18cdec4e75a1aab3db01797128','SolutionCell');
INSERT INTO "base_cell" VALUES('07fb000f995b4bc4929d0afe2214cb1c','q10','aaa5ee18cdec4e75a1aab3db01797128','GradeCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('7ee4d5c6917a43bbb668d04f9b1046dd','4eeb5cefc69a4ca3af34fdad3ae3338b','cb4b8e7c2bb94ab68574aedb0f5e611a','Right.',NULL);
INSERT INTO "comment" VALUES('325654086ff04fd1af208e368536dbf4','4eeb5cefc69a4ca3af34fdad3ae3338b','99fd04e1e3cb45aa83bed42b35678402','Right.',NULL);
INSERT INTO "comment" VALUES('85b561bb526e4a989d97e306ada30b39','4eeb5cefc69a4ca3af34fdad3ae3338b','6e915d41d23c43408b510f5ac05123ce','Not answered.',NULL);
INSERT INTO "comment" VALUES('05428e881bb94a129db615ef9edb75c3','4eeb5cefc69a4ca3af34fdad3ae3338b','e1038b00c5b04757ada44faf11d715b2','Right.',NULL);
INSERT INTO "comment" VALUES('c13b90157b8e44b5affdec48298132a6','4eeb5cefc69a4ca3af34fdad3ae3338b','511c217c60dd4da298afd3547a05b309','Right.',NULL);
INSERT INTO "comment" VALUES('b4ad033d4e204c1ebbaad7a5269edb38','4eeb5cefc69a4ca3af34fdad3ae3338b','7193739873624b0480e09abc034b43ec','Right.',NULL);
INSERT INTO "comment" VALUES('37e985f1b8724bd8803c78635b143e6d','4eeb5cefc69a4ca3af34fdad3ae3338b','a3c83c0051b848a8bd101207b2fff875','Right.',NULL);
INSERT INTO "comment" VALUES('93ff990e2ec74bb2be2e24bfa5535785','4eeb5cefc69a4ca3af34fdad3ae3338b','432e1967ffb1413099a26a8a11b553c6','Right.',NULL);
INSERT INTO "comment" VALUES('ffb9e47fd9ea4c92864eb5fb7a4bcf69','4eeb5cefc69a4ca3af34fdad3ae3338b','0b7a8af93de74010b3c05b97fdff5aed','Not answered.',NULL);
INSERT INTO "comment" VALUES('926e275837c445e19b0267dae01eda91','4eeb5cefc69a4ca3af34fdad3ae3338b','fc8ca5ac403b4c3c854e6198705a177c',NULL,'Say which species.');
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('e9c3d05c909545d786c1bd6db9ecb813','4eeb5cefc69a4ca3af34fdad3ae3338b','e5cf2fa68d964cb3a54727f48d4ef26a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('b4af6e6a47a343ae8cc223e67c6b5764','4eeb5cefc69a4ca3af34fdad3ae3338b','5946a80f2a0f4d9481d5f527e0dae44a',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('e3468cc0662b4506bd2ded629edf89b5','4eeb5cefc69a4ca3af34fdad3ae3338b','7c2f762f54a64940bf000f3c2d9ff638',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('bdbae1633dd64d90875427010c64fa5d','4eeb5cefc69a4ca3af34fdad3ae3338b','21090f7b11834850af84f3ef955ba7d8',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('eea82faad2e64b6e893c447c53d2d731','4eeb5cefc69a4ca3af34fdad3ae3338b','fb1a13d3e3974cdbb4a5958968e416bd',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('6262a656d491442f90906402f57dc541','4eeb5cefc69a4ca3af34fdad3ae3338b','44e2bfc2e2c84816bd39c0e90274f3e6',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('e463e697ad6a4875b4b11a5e3266f254','4eeb5cefc69a4ca3af34fdad3ae3338b','82a99b9cda9c4fe8bd5aa9744e126512',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('db0d696e72f444a08d4ba52c6e5b618d','4eeb5cefc69a4ca3af34fdad3ae3338b','2b6a4e7590504d8787b6024f0f8a7be3',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('45cece2702814976b1d58d4cce686dce','4eeb5cefc69a4ca3af34fdad3ae3338b','53d6c763c0fc44fea8b1d9d11d75cd88',0.0,2.0,NULL,0);
INSERT INTO "grade" VALUES('161f897b6c5249ca82fd274733dbb64e','4eeb5cefc69a4ca3af34fdad3ae3338b','07fb000f995b4bc4929d0afe2214cb1c',NULL,1.5,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('e5cf2fa68d964cb3a54727f48d4ef26a',2.0,'code');
INSERT INTO "grade_cells" VALUES('5946a80f2a0f4d9481d5f527e0dae44a',2.0,'code');
INSERT INTO "grade_cells" VALUES('7c2f762f54a64940bf000f3c2d9ff638',2.0,'code');
INSERT INTO "grade_cells" VALUES('21090f7b11834850af84f3ef955ba7d8',2.0,'code');
INSERT INTO "grade_cells" VALUES('fb1a13d3e3974cdbb4a5958968e416bd',2.0,'code');
INSERT INTO "grade_cells" VALUES('44e2bfc2e2c84816bd39c0e90274f3e6',2.0,'code');
INSERT INTO "grade_cells" VALUES('82a99b9cda9c4fe8bd5aa9744e126512',2.0,'code');
INSERT INTO "grade_cells" VALUES('2b6a4e7590504d8787b6024f0f8a7be3',2.0,'code');
INSERT INTO "grade_cells" VALUES('53d6c763c0fc44fea8b1d9d11d75cd88',3.0,'markdown');
INSERT INTO "grade_cells" VALUES('07fb000f995b4bc4929d0afe2214cb1c',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('aaa5ee18cdec4e75a1aab3db01797128','homework1','7ac41edaef754c01977105a00de34ebf',NULL);
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('cb4b8e7c2bb94ab68574aedb0f5e611a');
INSERT INTO "solution_cells" VALUES('99fd04e1e3cb45aa83bed42b35678402');
INSERT INTO "solution_cells" VALUES('6e915d41d23c43408b510f5ac05123ce');
INSERT INTO "solution_cells" VALUES('e1038b00c5b04757ada44faf11d715b2');
INSERT INTO "solution_cells" VALUES('511c217c60dd4da298afd3547a05b309');
INSERT INTO "solution_cells" VALUES('7193739873624b0480e09abc034b43ec');
INSERT INTO "solution_cells" VALUES('a3c83c0051b848a8bd101207b2fff875');
INSERT INTO "solution_cells" VALUES('432e1967ffb1413099a26a8a11b553c6');
INSERT INTO "solution_cells" VALUES('0b7a8af93de74010b3c05b97fdff5aed');
INSERT INTO "solution_cells" VALUES('fc8ca5ac403b4c3c854e6198705a177c');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('007','007',NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('28bd31fe36664d9ba54e99e991bf7e8e','7ac41edaef754c01977105a00de34ebf','007',NULL,NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('4eeb5cefc69a4ca3af34fdad3ae3338b','28bd31fe36664d9ba54e99e991bf7e8e','aaa5ee18cdec4e75a1aab3db01797128',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
