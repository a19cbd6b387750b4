package io.lanework.kernels.internal.jit;

import java.util.Objects;
import jdk.incubator.vector.VectorShape;
import org.jspecify.annotations.Nullable;

/**
 * The vectors that this JVM uses, and which operations the hardware has for them.
 *
 * @param architecture as in {@code os.arch}
 * @param hardwareBits the widest vectors that the JVM has instructions for
 * @param hasSve whether those are ARM's scalable vectors
 * @param bits the width in use, or 0 on the scalar path
 */
public record Platform(String architecture, int hardwareBits, boolean hasSve, int bits, String reason) {
    private static final String ARM = "aarch64";

    private static @Nullable Platform current;

    public static synchronized Platform current() {
        if (current == null) {
            current = detect(System.getProperty("os.arch", ""), SimdMode.current());
        }
        return current;
    }

    private static Platform detect(String architecture, SimdMode mode) {
        if (mode == SimdMode.SCALAR) {
            return new Platform(
                    architecture, 0, false, 0, Objects.requireNonNullElse(SimdMode.missingModule(), mode.toString()));
        }
        String obstacle = SimdMode.obstacle();
        LinkageError cause = null;
        if (obstacle == null) {
            try {
                int hardwareBits = VectorShape.preferredShape().vectorBitSize();
                boolean hasSve = architecture.equals(ARM) && (hardwareBits > 128 || HotSpot.usesSve());
                return choose(architecture, hardwareBits, hasSve, System.getProperty("lanework.vectorBits"), mode);
            } catch (LinkageError e) {
                cause = e;
                obstacle = unlinkable(e);
            }
        }
        mode.fallBack(obstacle, cause);
        return new Platform(architecture, 0, false, 0, obstacle);
    }

    /** Explains an error in linking to the Vector API, which may change in any JDK while it is incubating. */
    static String unlinkable(LinkageError error) {
        return "the Vector API of JDK " + Runtime.version().feature() + " is not the one that Lanework was built for ("
                + error + ")";
    }

    static Platform choose(
            String architecture, int hardwareBits, boolean hasSve, @Nullable String askedBits, SimdMode mode) {
        if (askedBits != null && !askedBits.matches("128|256|512")) {
            throw new IllegalStateException(
                    "lanework.vectorBits is \"" + askedBits + "\", but must be 128, 256 or 512");
        }
        int bits = askedBits == null ? Math.clamp(hardwareBits, 128, 512) : Integer.parseInt(askedBits);
        String reason = (askedBits == null ? "the widest this CPU offers" : "set by lanework.vectorBits") + "; " + mode;
        if (bits <= hardwareBits) {
            return new Platform(architecture, hardwareBits, hasSve, bits, reason);
        }
        String lack = "this CPU has no " + bits + "-bit vectors";
        return mode == SimdMode.REQUIRED
                ? new Platform(architecture, hardwareBits, hasSve, bits, reason + "; emulated, since " + lack)
                : new Platform(architecture, hardwareBits, hasSve, 0, lack);
    }

    /** Whether C2 turns an operation into instructions at the width in use. */
    public boolean has(CpuFeature need) {
        return switch (need) {
            case INT_SHUFFLES -> true;
            case LONG_SHUFFLES -> bits >= 256 || architecture.equals(ARM);
            case TWO_VECTOR_SHUFFLES -> isX86();
            case COMPRESS -> isX86() ? hardwareBits >= 256 : hasSve || hardwareBits > 128;
            case LONG_MULTIPLY -> isX86() || architecture.equals(ARM) || hardwareBits > 128;
            case FAST_LONG_MULTIPLY -> isX86() ? hardwareBits >= 512 : hasSve;
        };
    }

    private boolean isX86() {
        return architecture.equals("amd64") || architecture.equals("x86_64");
    }

    private String instructionSet() {
        if (isX86()) {
            return hardwareBits >= 512 ? "AVX-512" : hardwareBits >= 256 ? "AVX2" : "SSE";
        }
        return !architecture.equals(ARM) ? architecture : hasSve ? "SVE" : "NEON";
    }

    /** Names the vectors in use. */
    String vectors() {
        return bits + " bits on " + instructionSet();
    }

    @Override
    public String toString() {
        return (bits == 0 ? "scalar path" : "vector path, " + vectors()) + " (" + reason + ")";
    }
}
