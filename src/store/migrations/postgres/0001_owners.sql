ALTER TABLE "skill_router"."approvals" ADD COLUMN "requestId" text;--> statement-breakpoint
ALTER TABLE "skill_router"."approvals" ADD COLUMN "decision" text;--> statement-breakpoint
ALTER TABLE "skill_router"."writes" ADD COLUMN "owner" text;--> statement-breakpoint
CREATE INDEX "approvals_by_request" ON "skill_router"."approvals" USING btree ("caller","requestId");--> statement-breakpoint
CREATE INDEX "journal_by_time" ON "skill_router"."journal" USING btree ("createdAt");--> statement-breakpoint
CREATE INDEX "writes_by_owner" ON "skill_router"."writes" USING btree ("owner");--> statement-breakpoint
-- PostgreSQL reads no field of a JSON text that holds a NUL or half a surrogate pair anywhere, so those are blanked.
UPDATE "skill_router"."approvals"
SET "requestId" = regexp_replace("value", '\\u(0000|d[89a-f]..)', '\\u0020', 'g')::json ->> 'requestId';--> statement-breakpoint
-- A plain dispatch had no record of its own. Its write, or else its waiting approval, says what it was.
INSERT INTO "skill_router"."journal" ("caller", "requestId", "step", "value", "createdAt")
SELECT "caller", "requestId", 'request', json_build_object('content', "fingerprint")::text, 0
FROM "skill_router"."writes" WHERE "step" = '' ON CONFLICT DO NOTHING;--> statement-breakpoint
INSERT INTO "skill_router"."journal" ("caller", "requestId", "step", "value", "createdAt")
SELECT "caller", "requestId", 'request',
	json_build_object('content', "call" ->> 'fingerprint', 'sessionId', "call" ->> 'sessionId')::text, "createdAt"
FROM "skill_router"."approvals",
	LATERAL (SELECT regexp_replace("value", '\\u(0000|d[89a-f]..)', '\\u0020', 'g')::json AS "call") AS "parsed"
WHERE "call" ->> 'step' = '' ORDER BY "createdAt" ON CONFLICT DO NOTHING;
