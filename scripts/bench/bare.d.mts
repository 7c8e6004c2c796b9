export function bareEncoder(folder: string): Promise<(text: string) => Promise<Float32Array>>;
