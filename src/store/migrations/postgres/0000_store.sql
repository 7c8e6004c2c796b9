CREATE TABLE "skill_router"."approvals" (
	"id" text PRIMARY KEY NOT NULL,
	"caller" text NOT NULL,
	"key" text NOT NULL,
	"value" text NOT NULL,
	"createdAt" bigint NOT NULL,
	CONSTRAINT "approvals_key_unique" UNIQUE("key")
);
--> statement-breakpoint
CREATE TABLE "skill_router"."feedback" (
	"id" text PRIMARY KEY NOT NULL,
	"skill" text NOT NULL,
	"query" text NOT NULL,
	"caller" text NOT NULL,
	"createdAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "skill_router"."journal" (
	"caller" text NOT NULL,
	"requestId" text NOT NULL,
	"step" text NOT NULL,
	"value" text NOT NULL,
	"createdAt" bigint NOT NULL,
	CONSTRAINT "journal_caller_requestId_step_pk" PRIMARY KEY("caller","requestId","step")
);
--> statement-breakpoint
CREATE TABLE "skill_router"."misroutes" (
	"id" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL,
	"createdAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "skill_router"."results" (
	"ref" text PRIMARY KEY NOT NULL,
	"caller" text NOT NULL,
	"value" text NOT NULL,
	"createdAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "skill_router"."state" (
	"caller" text NOT NULL,
	"sessionId" text NOT NULL,
	"skill" text NOT NULL,
	"key" text NOT NULL,
	"value" text NOT NULL,
	"version" bigint NOT NULL,
	CONSTRAINT "state_caller_sessionId_skill_key_pk" PRIMARY KEY("caller","sessionId","skill","key")
);
--> statement-breakpoint
CREATE TABLE "skill_router"."traces" (
	"caller" text NOT NULL,
	"requestId" text NOT NULL,
	"opening" text,
	"events" text NOT NULL,
	"createdAt" bigint NOT NULL
);
--> statement-breakpoint
CREATE TABLE "skill_router"."turns" (
	"caller" text NOT NULL,
	"requestId" text NOT NULL,
	"sessionId" text NOT NULL,
	"value" text NOT NULL,
	"createdAt" bigint NOT NULL,
	CONSTRAINT "turns_caller_sessionId_requestId_pk" PRIMARY KEY("caller","sessionId","requestId")
);
--> statement-breakpoint
CREATE TABLE "skill_router"."writes" (
	"caller" text NOT NULL,
	"requestId" text NOT NULL,
	"step" text NOT NULL,
	"fingerprint" text NOT NULL,
	"outcome" text,
	"aliveUntil" bigint NOT NULL,
	CONSTRAINT "writes_caller_requestId_step_pk" PRIMARY KEY("caller","requestId","step")
);
--> statement-breakpoint
CREATE INDEX "traces_by_request" ON "skill_router"."traces" USING btree ("caller","requestId");--> statement-breakpoint
CREATE INDEX "traces_by_time" ON "skill_router"."traces" USING btree ("createdAt");