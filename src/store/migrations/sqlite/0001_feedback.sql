CREATE TABLE `feedback` (
	`id` text PRIMARY KEY NOT NULL,
	`skill` text NOT NULL,
	`query` text NOT NULL,
	`caller` text NOT NULL,
	`createdAt` integer NOT NULL
);
