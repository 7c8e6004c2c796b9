CREATE TABLE `misroutes` (
	`id` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL,
	`createdAt` integer NOT NULL
);
