import { asc, eq } from 'drizzle-orm';
import { hashOf } from '../common/hash.js';
import type { Lesson } from '../quality/contract.js';
import type { Database } from './database.js';

export class LessonStore {
  constructor(private readonly database: Database) {}

  /** Teaching the same thing twice stores it once. */
  async add(given: Omit<Lesson, 'id' | 'createdAt'>): Promise<Lesson> {
    const id = hashOf(JSON.stringify([given.skill, given.query])).slice(0, 12);
    const [lesson] = await this.database.query(({ db, tables: { feedback } }) =>
      db
        .insert(feedback)
        .values({ ...given, id, createdAt: Date.now() })
        .onConflictDoUpdate({ target: feedback.id, set: { id } })
        .returning(),
    );
    return lesson;
  }

  async list(): Promise<Lesson[]> {
    if (!this.database.exists) return [];
    return this.database.query(({ db, tables: { feedback } }) =>
      db.select().from(feedback).orderBy(asc(feedback.createdAt), asc(feedback.id)),
    );
  }

  async remove(id: string): Promise<Lesson | undefined> {
    const [lesson] = await this.database.query(({ db, tables: { feedback } }) =>
      db.delete(feedback).where(eq(feedback.id, id)).returning(),
    );
    return lesson;
  }
}
