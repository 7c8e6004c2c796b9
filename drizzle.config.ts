import { defineConfig } from 'drizzle-kit';

const database = process.env.DIALECT === 'postgres' ? 'postgres' : 'sqlite';

export default defineConfig({
  dialect: database === 'postgres' ? 'postgresql' : 'sqlite',
  schema: `./src/store/${database}-schema.ts`,
  out: `./src/store/migrations/${database}`,
});
