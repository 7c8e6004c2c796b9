CREATE TABLE `proxy_steps` (
	`caller` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	`usedAt` integer NOT NULL,
	PRIMARY KEY(`caller`, `key`)
);
--> statement-breakpoint
CREATE INDEX `proxy_steps_by_time` ON `proxy_steps` (`usedAt`);