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
INSERT INTO "assignment" VALUES('86eb9ed45f164889b11928131b0e0718','homework1',NULL,'default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('2672f793b72045d7bdeb3fe4fc514773','q1','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('ec80a77a67e74bb98abc808ac2ff8eab','q1','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('9403cb90f6824466a157e452ecad6f45','q2','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('362f53d457774a05b85e5a6afc7b415e','q2','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('0525b48957554064accb62feb2f367c8','q3','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('12347491fa554c1a99cafcd3ac7566da','q3','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('09a7a39a792946329f61714d12fcb33f','q4','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('cfcec617b9874be391f5d88cee518e39','q4','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('f8e6aed5b5f04c3e82d61d6f70fcb3f4','q5','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('82777f4bbd7d437281fbb9a73763b5c6','q5','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('0eb90311bb034cf697053a9a30a23a90','q6','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('a3fc877324ac42a7a4e9a5bbe8709db0','q6','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('f994078cdcf04d1fbcb85b4a4f4f5874','q7','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('5bd8cd69dc9340e89e3107777013a098','q7','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('60a7832eff6841cd83cb60d710aa86eb','q8','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('030abcc5610d4451a162ae673d5c9ae8','q8','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('4fa52247f54a4828a11986ebcff033de','q9','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('b6cbdc541b364ef7b463f5660af44778','q9','d7a5110244724f73a019c34d9f174cc5','GradeCell');
INSERT INTO "base_cell" VALUES('11031bfec41145c1b15c549dbbe5d1fc','q10','d7a5110244724f73a019c34d9f174cc5','SolutionCell');
INSERT INTO "base_cell" VALUES('b03c419c6ccf4129b8d6c348a0c28d42','q10','d7a5110244724f73a019c34d9f174cc5','GradeCell');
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
INSERT INTO "comment" VALUES('77fe9a8ceb594377a015843b65bd37dd','c048d0a1db3644caa2bdac24277b1935','2672f793b72045d7bdeb3fe4fc514773','Right.',NULL);
INSERT INTO "comment" VALUES('b1777f00d43143c2bef57d1db62b18c9','c048d0a1db3644caa2bdac24277b1935','9403cb90f6824466a157e452ecad6f45','Right.',NULL);
INSERT INTO "comment" VALUES('7863b1ec1b0545f485c0c7794a507a00','c048d0a1db3644caa2bdac24277b1935','0525b48957554064accb62feb2f367c8','Not answered.',NULL);
INSERT INTO "comment" VALUES('075ab380e00e4daa82b5ac7faece9d59','c048d0a1db3644caa2bdac24277b1935','09a7a39a792946329f61714d12fcb33f','Right.',NULL);
INSERT INTO "comment" VALUES('ccaf938150f8497e834a668b3c823717','c048d0a1db3644caa2bdac24277b1935','f8e6aed5b5f04c3e82d61d6f70fcb3f4','Right.',NULL);
INSERT INTO "comment" VALUES('c5dad8a8b7734fadbe9eb025feb0bb8a','c048d0a1db3644caa2bdac24277b1935','0eb90311bb034cf697053a9a30a23a90','Right.',NULL);
INSERT INTO "comment" VALUES('d5505f98bac8452e916462841b4e54f5','c048d0a1db3644caa2bdac24277b1935','f994078cdcf04d1fbcb85b4a4f4f5874','Right.',NULL);
INSERT INTO "comment" VALUES('26b5d50ab49b45e082779743e2e2bfeb','c048d0a1db3644caa2bdac24277b1935','60a7832eff6841cd83cb60d710aa86eb','Right.',NULL);
INSERT INTO "comment" VALUES('06d6f670f1684d378872f1f62682a30c','c048d0a1db3644caa2bdac24277b1935','4fa52247f54a4828a11986ebcff033de','Not answered.',NULL);
INSERT INTO "comment" VALUES('bf28285993034c4ab3d4a3342dc65e6f','c048d0a1db3644caa2bdac24277b1935','11031bfec41145c1b15c549dbbe5d1fc',NULL,'Say which species.');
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
INSERT INTO "grade" VALUES('b01ec5ff816d4d7ba00b8bd91009d854','c048d0a1db3644caa2bdac24277b1935','ec80a77a67e74bb98abc808ac2ff8eab',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('846fe8e6b88a46e78c4225c20717457c','c048d0a1db3644caa2bdac24277b1935','362f53d457774a05b85e5a6afc7b415e',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('6982b6eba11d492e8bf5c90ac0c286d7','c048d0a1db3644caa2bdac24277b1935','12347491fa554c1a99cafcd3ac7566da',0.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('630c260232414dab8770f507e352e1c0','c048d0a1db3644caa2bdac24277b1935','cfcec617b9874be391f5d88cee518e39',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('1ce292033bd94b6480cbdeb5adc576ec','c048d0a1db3644caa2bdac24277b1935','82777f4bbd7d437281fbb9a73763b5c6',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('d7e4661842434b658e3fea3101af1e74','c048d0a1db3644caa2bdac24277b1935','a3fc877324ac42a7a4e9a5bbe8709db0',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('9e4543d303144a0b835fda9b8cdb592b','c048d0a1db3644caa2bdac24277b1935','5bd8cd69dc9340e89e3107777013a098',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('26974c64d492439baa44f22ee01e5f79','c048d0a1db3644caa2bdac24277b1935','030abcc5610d4451a162ae673d5c9ae8',2.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('e502ceacd39942a6b497b8f0e0e27e12','c048d0a1db3644caa2bdac24277b1935','b6cbdc541b364ef7b463f5660af44778',0.0,2.0,NULL,0);
INSERT INTO "grade" VALUES('53043963f4d642ef8a906e985a5aa6e6','c048d0a1db3644caa2bdac24277b1935','b03c419c6ccf4129b8d6c348a0c28d42',NULL,1.5,NULL,0);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('ec80a77a67e74bb98abc808ac2ff8eab',2.0,'code');
INSERT INTO "grade_cells" VALUES('362f53d457774a05b85e5a6afc7b415e',2.0,'code');
INSERT INTO "grade_cells" VALUES('12347491fa554c1a99cafcd3ac7566da',2.0,'code');
INSERT INTO "grade_cells" VALUES('cfcec617b9874be391f5d88cee518e39',2.0,'code');
INSERT INTO "grade_cells" VALUES('82777f4bbd7d437281fbb9a73763b5c6',2.0,'code');
INSERT INTO "grade_cells" VALUES('a3fc877324ac42a7a4e9a5bbe8709db0',2.0,'code');
INSERT INTO "grade_cells" VALUES('5bd8cd69dc9340e89e3107777013a098',2.0,'code');
INSERT INTO "grade_cells" VALUES('030abcc5610d4451a162ae673d5c9ae8',2.0,'code');
INSERT INTO "grade_cells" VALUES('b6cbdc541b364ef7b463f5660af44778',3.0,'markdown');
INSERT INTO "grade_cells" VALUES('b03c419c6ccf4129b8d6c348a0c28d42',3.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('d7a5110244724f73a019c34d9f174cc5','homework1','86eb9ed45f164889b11928131b0e0718',NULL);
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('2672f793b72045d7bdeb3fe4fc514773');
INSERT INTO "solution_cells" VALUES('9403cb90f6824466a157e452ecad6f45');
INSERT INTO "solution_cells" VALUES('0525b48957554064accb62feb2f367c8');
INSERT INTO "solution_cells" VALUES('09a7a39a792946329f61714d12fcb33f');
INSERT INTO "solution_cells" VALUES('f8e6aed5b5f04c3e82d61d6f70fcb3f4');
INSERT INTO "solution_cells" VALUES('0eb90311bb034cf697053a9a30a23a90');
INSERT INTO "solution_cells" VALUES('f994078cdcf04d1fbcb85b4a4f4f5874');
INSERT INTO "solution_cells" VALUES('60a7832eff6841cd83cb60d710aa86eb');
INSERT INTO "solution_cells" VALUES('4fa52247f54a4828a11986ebcff033de');
INSERT INTO "solution_cells" VALUES('11031bfec41145c1b15c549dbbe5d1fc');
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
INSERT INTO "submitted_assignment" VALUES('6986b97e475e49a38071e52f311f5f8e','86eb9ed45f164889b11928131b0e0718','007',NULL,NULL);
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
INSERT INTO "submitted_notebook" VALUES('c048d0a1db3644caa2bdac24277b1935','6986b97e475e49a38071e52f311f5f8e','d7a5110244724f73a019c34d9f174cc5',0,NULL);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
