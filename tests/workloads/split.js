// heavy takes three parts of 800 ms of CPU time and light one. Each spends it in zlib, under squeeze.
const zlib = require("zlib");

const data = Buffer.from(Array.from({ length: 20000 }, (_, i) => (i * i) % 251));

function cpuMs() {
	const { user, system } = process.cpuUsage();
	return (user + system) / 1000;
}

function squeeze(ms) {
	for (const end = cpuMs() + ms; cpuMs() < end; ) zlib.deflateSync(data);
}

function heavy() {
	squeeze(60);
}

function light() {
	squeeze(20);
}

for (let round = 0; round < 10; round++) {
	heavy();
	light();
}
