package io.lanework.kernels.internal.jit;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of {@code lanework.simd}. Settling the mode is quick, since it loads nothing of the Vector API. */
enum SimdMode {
    AUTO,
    REQUIRED,
    SCALAR;

    private static volatile @Nullable SimdMode current;

    /** Returns the mode in force: {@code SCALAR} where {@code auto} finds no vector module. */
    static SimdMode current() {
        SimdMode mode = current;
        return mode != null ? mode : settle();
    }

    private static synchronized SimdMode settle() {
        SimdMode mode = current;
        if (mode == null) {
            mode = parse(System.getProperty("lanework.simd", "auto"));
            // Asking for the compiler's flags takes some milliseconds, which auto spends only once it wants vectors.
            String obstacle = mode == REQUIRED ? obstacle() : mode == AUTO ? missingModule() : null;
            if (obstacle != null) {
                mode.fallBack(obstacle, null);
                mode = SCALAR;
            }
            current = mode;
        }
        return mode;
    }

    /** Says what keeps this JVM from running vector code, if anything does. */
    static @Nullable String obstacle() {
        String missing = missingModule();
        String option = missing == null ? HotSpot.optionAgainstC2() : null;
        return option == null ? missing : "the C2 compiler is off; remove " + option;
    }

    static @Nullable String missingModule() {
        return ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()
                ? "the JVM was started without --add-modules jdk.incubator.vector"
                : null;
    }

    /** Reports that no kernel can use vectors: by a warning, or under {@code required} by an exception. */
    void fallBack(String obstacle, @Nullable Throwable cause) {
        if (this == REQUIRED) {
            throw refusal(obstacle, cause);
        }
        warn("Lanework runs scalar code: " + obstacle);
    }

    static IllegalStateException refusal(String obstacle, @Nullable Throwable cause) {
        return new IllegalStateException("lanework.simd is required, but " + obstacle, cause);
    }

    static void warn(String message) {
        System.getLogger("io.lanework").log(System.Logger.Level.WARNING, message);
    }

    private static SimdMode parse(String value) {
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
