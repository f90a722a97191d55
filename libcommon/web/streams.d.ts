// Browsers have it, and Debian 12's TypeScript does not know it yet.
declare const DecompressionStream: new (format: string) => TransformStream<Uint8Array, Uint8Array>;
