CREATE TABLE `state` (
	`caller` text NOT NULL,
	`sessionId` text NOT NULL,
	`skill` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	`version` integer NOT NULL,
	PRIMARY KEY(`caller`, `sessionId`, `skill`, `key`)
);
