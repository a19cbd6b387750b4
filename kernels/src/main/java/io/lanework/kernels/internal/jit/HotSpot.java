package io.lanework.kernels.internal.jit;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** What the JVM tells about its compilers and its threads. A runtime without {@code jdk.management} tells nothing. */
public final class HotSpot {
    private static final boolean IS_MANAGED =
            ModuleLayer.boot().findModule("jdk.management").isPresent();

    /** Loaded only where the module is present. */
    private static final class Beans {
        static final @Nullable ThreadMXBean THREADS =
                ManagementFactory.getThreadMXBean() instanceof ThreadMXBean threads
                                && threads.isThreadAllocatedMemorySupported()
                                && threads.isCurrentThreadCpuTimeSupported()
                        ? threads
                        : null;

        static final @Nullable CompilationMXBean COMPILERS = ManagementFactory.getCompilationMXBean();

        static String flag(String name) {
            HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            try {
                return flags == null ? "" : flags.getVMOption(name).getValue();
            } catch (IllegalArgumentException e) {
                return ""; // this JVM has no such flag
            }
        }
    }

    private HotSpot() {}

    /** Returns the command-line option that turns the C2 compiler off, if one does. */
    static @Nullable String optionAgainstC2() {
        String info = System.getProperty("java.vm.info", "");
        String level = flag("TieredStopAtLevel");
        if (level.equals("0")
                || (level.matches("[123]") && flag("TieredCompilation").equals("true"))) {
            return "-XX:TieredStopAtLevel=" + level;
        }
        if (info.contains("interpreted mode") || flag("UseCompiler").equals("false")) {
            return "-Xint or -XX:-UseCompiler";
        }
        if (flag("CompilationMode").equals("quick-only")) {
            return "-XX:CompilationMode=quick-only";
        }
        return info.contains("emulated-client") ? "-XX:TieredStopAtLevel or -XX:+NeverActAsServerClassMachine" : null;
    }

    static boolean usesSve() {
        return flag("UseSVE").matches("[1-9]");
    }

    private static String flag(String name) {
        return IS_MANAGED ? Beans.flag(name) : "";
    }

    /** Returns the bytes that this thread has allocated on the heap, or -1 where that is unknown, as on a virtual thread. */
    static long allocatedBytes() {
        return IS_MANAGED && Beans.THREADS != null ? Beans.THREADS.getCurrentThreadAllocatedBytes() : -1;
    }

    /** Returns how often a thread has slept or waited, or -1 where that is unknown, as for a virtual thread. */
    public static long timesWaited(Thread thread) {
        var info = IS_MANAGED && Beans.THREADS != null ? Beans.THREADS.getThreadInfo(thread.threadId()) : null;
        return info == null ? -1 : info.getWaitedCount();
    }

    /** Returns the time that the JVM's finished compilations have taken, or -1 where that is unknown. */
    static long compilerNanos() {
        return IS_MANAGED && Beans.COMPILERS != null && Beans.COMPILERS.isCompilationTimeMonitoringSupported()
                ? Beans.COMPILERS.getTotalCompilationTime() * 1_000_000
                : -1;
    }

    /** Returns a clock that runs while this thread has a CPU, or else the ordinary clock. */
    static long cpuNanos() {
        long nanos = IS_MANAGED && Beans.THREADS != null ? Beans.THREADS.getCurrentThreadCpuTime() : -1;
        return nanos < 0 ? System.nanoTime() : nanos;
    }
}
