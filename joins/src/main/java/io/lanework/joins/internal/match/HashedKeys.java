package io.lanework.joins.internal.match;

import io.lanework.hash.internal.Mixer;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import io.lanework.kernels.internal.key.TupleSource;

/** The tuples of a source with their keys scrambled, so that any bits of them make even partitions. Each depth has its own seed. */
public record HashedKeys(TupleSource input, int depth) implements TupleSource.Wrapper {
    public static final long SEED = 0x3C6EF372FE94F82BL;

    @Override
    public Reader open(Operation operation) {
        Reader reader = input.open(operation);
        KernelDispatch<Mixer> mixer = Mixer.of(keyWidth());
        TupleBatch scrambled = new TupleBatch();
        scrambled.keys = operation.memory.allocate((long) Segments.batch(0, rows()) * keyWidth());
        return (fromRow, count, withPayloads) -> {
            TupleBatch batch = reader.read(fromRow, count, withPayloads);
            mixer.pick(batch.size)
                    .mix(batch.keys, batch.firstKey, batch.size, SEED * (2 * depth + 1), scrambled.keys, 0);
            return scrambled.withKeys(batch, scrambled.keys, 0);
        };
    }
}
