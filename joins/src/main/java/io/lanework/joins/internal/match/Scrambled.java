package io.lanework.joins.internal.match;

import io.lanework.hash.internal.Mixer;
import io.lanework.joins.internal.keys.DerivedWords;
import io.lanework.kernels.internal.Segments;
import io.lanework.kernels.internal.simd.Twins;
import io.lanework.kernels.internal.work.Operation;
import io.lanework.radix.internal.Batch;
import io.lanework.radix.internal.Source;

/** The tuples of a source with their words scrambled, so that any bits of them make even partitions. Each depth has its own seed. */
public record Scrambled(Source words, int depth) implements DerivedWords {
    public static final long SEED = 0x3C6EF372FE94F82BL;

    @Override
    public Reader open(Operation operation) {
        Reader reader = words.open(operation);
        Twins<Mixer> mixer = Mixer.of(keyWidth());
        Batch scrambled = new Batch();
        scrambled.keys = operation.allocate((long) Segments.batch(0, rows()) * keyWidth());
        return new Reader() {
            @Override
            public Batch tuples(int fromRow, int count) {
                return scramble(reader.tuples(fromRow, count));
            }

            @Override
            public Batch keys(int fromRow, int count) {
                return scramble(reader.keys(fromRow, count));
            }

            private Batch scramble(Batch batch) {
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
