CREATE TABLE "skill_router"."proxy_steps" (
	"caller" text NOT NULL,
	"key" text NOT NULL,
	"value" text NOT NULL,
	"usedAt" bigint NOT NULL,
	CONSTRAINT "proxy_steps_caller_key_pk" PRIMARY KEY("caller","key")
);
--> statement-breakpoint
CREATE INDEX "proxy_steps_by_time" ON "skill_router"."proxy_steps" USING btree ("usedAt");