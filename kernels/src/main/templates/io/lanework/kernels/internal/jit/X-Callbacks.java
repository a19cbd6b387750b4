// #variants type=int
package io.lanework.kernels.internal.jit;

import java.util.function.Consumer;

/** Calls the caller's own code from deep inside an operation. */
public final class Callbacks {
    private Callbacks() {}

    /**
     * C2 compiles this method apart from those that call it. Otherwise it would inline the consumer below several of our frames,
     * reach its limit of 15, and leave each segment access in the consumer's loop as a call, which is several times slower.
     */
    public static <T> void call(Consumer<? super T> consumer, T batch) {
        $standAlone();
        consumer.accept(batch);
    }
}
