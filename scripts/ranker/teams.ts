import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { casesIn, type LabelledSet, skillsIn } from '../bench/sets.js';

const FOLDER = 'scripts/ranker/data';

type Servers = Record<string, { server: string; tools: string[] }>;

export const isTeam = ({ name }: { name: string }) => name.startsWith('team_');

/** Model-written everyday requests, each set over eight real MCP servers, whose tools are read from `mcp_20k`. */
export async function readTeams(dataFolder: string): Promise<LabelledSet[]> {
  const real = new Map(
    (await skillsIn(join(dataFolder, 'mcp_20k/tools.jsonl'))).map((skill) => [skill.name, skill]),
  );
  const readTeam = async (name: string): Promise<LabelledSet> => {
    const servers: Servers = JSON.parse(await readFile(join(FOLDER, name, 'servers.json'), 'utf8'));
    const skills = Object.entries(servers).flatMap(([alias, { server, tools }]) =>
      [...new Set(tools)].map((tool) => {
        const skill = real.get(`${server}::${tool}`);
        if (!skill) throw new Error(`${name} needs ${server}::${tool}, which mcp_20k lacks.`);
        return { ...skill, name: `${alias}__${tool}` };
      }),
    );
    return { name, hasTools: true, skills, ...(await casesIn(join(FOLDER, name))) };
  };
  return Promise.all((await readdir(FOLDER)).sort().map(readTeam));
}
