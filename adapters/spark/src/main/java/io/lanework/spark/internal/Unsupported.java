package io.lanework.spark.internal;

import java.util.Optional;
import java.util.function.Supplier;

/** Tells a rule why an operator cannot take over a part of the plan. It never leaves the rules. */
public final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unsupported(String reason) {
        super(reason, null, false, false);
    }

    public static void unless(boolean holds, String reason) {
        if (!holds) {
            throw new Unsupported(reason);
        }
    }

    /** The result of a step, or nothing if that is unsupported. */
    public static <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (Unsupported e) {
            return Optional.empty();
        }
    }
}
