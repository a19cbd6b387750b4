package io.lanework.kernels.internal.simd;

import java.util.Objects;
import jdk.incubator.vector.VectorShape;
import org.jspecify.annotations.Nullable;

/**
 * The vectors that this JVM uses, and which operations the hardware has for them.
 *
 * @param architecture as in {@code os.arch}
 * @param hardwareBits the widest vectors that the JVM has instructions for
 * @param bits the width in use, or 0 on the scalar path
 */
public record Platform(String architecture, int hardwareBits, int bits, String reason) {
    private static @Nullable Platform current;

    public static synchronized Platform current() {
        if (current == null) {
            String architecture = System.getProperty("os.arch", "");
            Mode mode = Mode.current();
            current = mode == Mode.SCALAR
                    ? new Platform(architecture, 0, 0, Objects.requireNonNullElse(Mode.obstacle(), mode.toString()))
                    : choose(
                            architecture,
                            VectorShape.preferredShape().vectorBitSize(),
                            System.getProperty("lanework.vectorBits"),
                            mode);
        }
        return current;
    }

    static Platform choose(String architecture, int hardwareBits, @Nullable String askedBits, Mode mode) {
        if (askedBits != null && !askedBits.matches("128|256|512")) {
            throw new IllegalStateException(
                    "lanework.vectorBits is \"" + askedBits + "\", but must be 128, 256 or 512");
        }
        int bits = askedBits == null ? Math.clamp(hardwareBits, 128, 512) : Integer.parseInt(askedBits);
        String reason = (askedBits == null ? "the widest this CPU offers" : "set by lanework.vectorBits") + "; " + mode;
        if (bits <= hardwareBits) {
            return new Platform(architecture, hardwareBits, bits, reason);
        }
        String lack = "this CPU has no " + bits + "-bit vectors";
        return mode == Mode.REQUIRED
                ? new Platform(architecture, hardwareBits, bits, reason + "; emulated, since " + lack)
                : new Platform(architecture, hardwareBits, 0, lack);
    }

    /** Whether C2 turns an operation into instructions at the width in use. */
    public boolean has(Need need) {
        return switch (need) {
            case INT_SHUFFLES -> true;
            case LONG_SHUFFLES -> bits >= 256;
            case COMPRESS -> isX86() ? hardwareBits >= 256 : hardwareBits > 128;
            case LONG_MULTIPLY -> isX86() || hardwareBits > 128;
        };
    }

    private boolean isX86() {
        return architecture.equals("amd64") || architecture.equals("x86_64");
    }

    private String instructionSet() {
        if (isX86()) {
            return hardwareBits >= 512 ? "AVX-512" : hardwareBits >= 256 ? "AVX2" : "SSE";
        }
        return !architecture.equals("aarch64") ? architecture : hardwareBits > 128 ? "SVE" : "NEON";
    }

    @Override
    public String toString() {
        return (bits == 0 ? "scalar path" : "vector path, " + bits + " bits on " + instructionSet()) + " (" + reason
                + ")";
    }
}
