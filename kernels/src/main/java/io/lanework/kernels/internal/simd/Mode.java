package io.lanework.kernels.internal.simd;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of {@code lanework.simd}. Settling the mode is quick, since it loads nothing of the Vector API. */
enum Mode {
    AUTO,
    REQUIRED,
    SCALAR;

    private static @Nullable Mode current;

    /** Returns the mode in force: {@code SCALAR} where {@code auto} finds no way to vectors. */
    static synchronized Mode current() {
        if (current == null) {
            Mode asked = parse(System.getProperty("lanework.simd", "auto"));
            String obstacle = asked == SCALAR ? null : obstacle();
            if (obstacle != null && asked == REQUIRED) {
                throw new IllegalStateException("lanework.simd is required, but " + obstacle);
            }
            if (obstacle != null) {
                System.getLogger("io.lanework")
                        .log(System.Logger.Level.WARNING, "Lanework runs scalar code: " + obstacle);
            }
            current = obstacle == null ? asked : SCALAR;
        }
        return current;
    }

    /** Says what keeps this JVM from running vector code, if anything does. */
    static @Nullable String obstacle() {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            return "the JVM was started without --add-modules jdk.incubator.vector";
        }
        String compilers = System.getProperty("java.vm.info", "");
        if (compilers.contains("emulated-client") || compilers.contains("interpreted mode")) {
            return "the C2 compiler is off; remove -XX:TieredStopAtLevel or -Xint";
        }
        return null;
    }

    private static Mode parse(String value) {
        return switch (value) {
            case "auto" -> AUTO;
            case "required" -> REQUIRED;
            case "scalar" -> SCALAR;
            default ->
                throw new IllegalStateException(
                        "lanework.simd is \"" + value + "\", but must be auto, required or scalar");
        };
    }

    @Override
    public String toString() {
        return "lanework.simd=" + name().toLowerCase(Locale.ROOT);
    }
}
