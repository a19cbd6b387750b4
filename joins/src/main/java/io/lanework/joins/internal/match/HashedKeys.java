package io.lanework.joins.internal.match;

import io.lanework.hash.internal.Mixer;
import io.lanework.joins.internal.keys.DerivedKeys;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.batch.TupleBatch;
import io.lanework.kernels.internal.batch.TupleSource;
import io.lanework.kernels.internal.simd.KernelDispatch;
import io.lanework.kernels.internal.work.Operation;

/** The tuples of a source with their keys scrambled, so that any bits of them make even partitions. Each depth has its own seed. */
public record HashedKeys(TupleSource input, int depth) implements DerivedKeys {
    public static final long SEED = 0x3C6EF372FE94F82BL;

    @Override
    public Reader open(Operation operation) {
        Reader reader = input.open(operation);
        KernelDispatch<Mixer> mixer = Mixer.of(keyWidth());
        TupleBatch scrambled = new TupleBatch();
        scrambled.keys = operation.allocate((long) Segments.batch(0, rows()) * keyWidth());
        return new Reader() {
            @Override
            public TupleBatch tuples(int fromRow, int count) {
                return scramble(reader.tuples(fromRow, count));
            }

            @Override
            public TupleBatch keys(int fromRow, int count) {
                return scramble(reader.keys(fromRow, count));
            }

            private TupleBatch scramble(TupleBatch batch) {
                mixer.pick(batch.size)
                        .mix(batch.keys, batch.firstKey, batch.size, SEED * (2 * depth + 1), scrambled.keys, 0);
                scrambled.payloads = batch.payloads;
                scrambled.firstPayload = batch.firstPayload;
                scrambled.firstRow = batch.firstRow;
                scrambled.size = batch.size;
                return scrambled;
            }
        };
    }
}
