import { createHash } from 'node:crypto';
import type { Choice } from 'skill-router';

// An invented business. To use the skills for real, replace this file with queries to your own systems.
export const SAMPLE_NOTICE = 'Sample data, not a real business.';

export const DEPARTMENTS: Choice[] = [
  { code: 'D01', names: ['Sales Team 1', '销售一部'] },
  { code: 'D02', names: ['Sales Team 2', '销售二部'] },
  { code: 'D03', names: ['Online Sales', '电商部'] },
];

export const REGIONS: Choice[] = [
  { code: 'north', names: ['North', '华北区'] },
  { code: 'east', names: ['East', '华东区'] },
  { code: 'south', names: ['South', '华南区'] },
];

export const PRODUCTS = [
  { code: 'P100', names: ['Wireless mouse', '无线鼠标'], price: 25, inStock: 340, reorderAt: 100 },
  { code: 'P200', names: ['Mechanical keyboard', '机械键盘'], price: 80, inStock: 45, reorderAt: 60 },
  { code: 'P300', names: ['Bluetooth headphones', '蓝牙耳机'], price: 120, inStock: 210, reorderAt: 80 },
  { code: 'P400', names: ['Office monitor', '显示器'], price: 260, inStock: 12, reorderAt: 30 },
  { code: 'P500', names: ['Office chair', '办公椅'], price: 190, inStock: 75, reorderAt: 25 },
];

export const CUSTOMERS = [
  {
    id: 'C001',
    name: 'Sample Trading Co.',
    alias: '示例贸易',
    city: 'London',
    email: 'orders@trading.example',
    tier: 'gold',
  },
  {
    id: 'C002',
    name: 'Sample Logistics',
    alias: '示例物流',
    city: 'Shanghai 上海',
    email: 'office@logistics.example',
    tier: 'silver',
  },
  {
    id: 'C003',
    name: 'Demo Software',
    alias: '演示软件',
    city: 'Shenzhen 深圳',
    email: 'it@software.example',
    tier: 'gold',
  },
  {
    id: 'C004',
    name: 'Demo Academy',
    alias: '演示教育',
    city: 'Beijing 北京',
    email: 'admin@academy.example',
    tier: 'standard',
  },
];

/** A day's sales follow from its date, so that any period has some and asking twice gives the same. */
export function salesOn(date: string) {
  const noise = createHash('sha512').update(date).digest();
  return DEPARTMENTS.flatMap((department) =>
    REGIONS.flatMap((region) => PRODUCTS.map((product) => ({ department, region, product }))),
  ).map((row, at) => ({ ...row, units: noise[at] % 6, revenue: (noise[at] % 6) * row.product.price }));
}
