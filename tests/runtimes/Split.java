import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Split ROUNDS: in each round of 40 ms of CPU time, heavy takes three parts and light one. */
public final class Split {
	private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
	private static volatile long sink;

	private Split() {
	}

	static void add() {
		for (int i = 0; i < 20000; i++) {
			sink += i;
		}
	}

	static void burn(long ms) {
		long end = THREADS.getCurrentThreadCpuTime() + ms * 1000000;
		while (THREADS.getCurrentThreadCpuTime() < end) {
			add();
		}
	}

	static void heavy(long ms) {
		burn(3 * ms);
	}

	static void light(long ms) {
		burn(ms);
	}

	public static void main(String[] args) {
		// Only a method that has been called often is compiled, and has a name.
		for (int i = 0; i < 3000; i++) {
			heavy(0);
			light(0);
		}
		System.out.println("warm");
		for (int round = Integer.parseInt(args[0]); round > 0; round--) {
			heavy(10);
			light(10);
		}
	}
}
