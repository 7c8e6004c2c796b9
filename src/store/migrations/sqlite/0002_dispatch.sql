CREATE TABLE `approvals` (
	`id` text PRIMARY KEY NOT NULL,
	`caller` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	`createdAt` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `approvals_key_unique` ON `approvals` (`key`);--> statement-breakpoint
CREATE TABLE `journal` (
	`caller` text NOT NULL,
	`requestId` text NOT NULL,
	`step` text NOT NULL,
	`value` text NOT NULL,
	`createdAt` integer NOT NULL,
	PRIMARY KEY(`caller`, `requestId`, `step`)
);
--> statement-breakpoint
CREATE TABLE `results` (
	`ref` text PRIMARY KEY NOT NULL,
	`caller` text NOT NULL,
	`value` text NOT NULL,
	`createdAt` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `traces` (
	`caller` text NOT NULL,
	`requestId` text NOT NULL,
	`opening` text,
	`events` text NOT NULL,
	`createdAt` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `traces_by_request` ON `traces` (`caller`,`requestId`);--> statement-breakpoint
CREATE INDEX `traces_by_time` ON `traces` (`createdAt`);--> statement-breakpoint
CREATE TABLE `turns` (
	`caller` text NOT NULL,
	`requestId` text NOT NULL,
	`sessionId` text NOT NULL,
	`value` text NOT NULL,
	`createdAt` integer NOT NULL,
	PRIMARY KEY(`caller`, `sessionId`, `requestId`)
);
--> statement-breakpoint
CREATE TABLE `writes` (
	`caller` text NOT NULL,
	`requestId` text NOT NULL,
	`step` text NOT NULL,
	`fingerprint` text NOT NULL,
	`outcome` text,
	`aliveUntil` integer NOT NULL,
	PRIMARY KEY(`caller`, `requestId`, `step`)
);
