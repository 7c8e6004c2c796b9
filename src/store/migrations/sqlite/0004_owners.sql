ALTER TABLE `approvals` ADD `requestId` text;--> statement-breakpoint
ALTER TABLE `approvals` ADD `decision` text;--> statement-breakpoint
CREATE INDEX `approvals_by_request` ON `approvals` (`caller`,`requestId`);--> statement-breakpoint
ALTER TABLE `writes` ADD `owner` text;--> statement-breakpoint
CREATE INDEX `writes_by_owner` ON `writes` (`owner`);--> statement-breakpoint
CREATE INDEX `journal_by_time` ON `journal` (`createdAt`);--> statement-breakpoint
UPDATE `approvals` SET `requestId` = json_extract(`value`, '$.requestId');--> statement-breakpoint
-- A plain dispatch had no record of its own. Its write, or else its waiting approval, says what it was.
INSERT OR IGNORE INTO `journal` (`caller`, `requestId`, `step`, `value`, `createdAt`)
SELECT `caller`, `requestId`, 'request', json_object('content', `fingerprint`), 0 FROM `writes` WHERE `step` = '';--> statement-breakpoint
INSERT OR IGNORE INTO `journal` (`caller`, `requestId`, `step`, `value`, `createdAt`)
SELECT `caller`, `requestId`, 'request',
	json_object('content', json_extract(`value`, '$.fingerprint'), 'sessionId', json_extract(`value`, '$.sessionId')), `createdAt`
FROM `approvals` WHERE json_extract(`value`, '$.step') = '' ORDER BY `createdAt`;
