package io.lanework.hash.internal.table;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.KeyHasher;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyPacker;
import java.lang.foreign.MemorySegment;

/** The lookup for keys that are not their own word. They are packed if they have a {@link KeyPacking}, and otherwise hashed. */
final class ComputedKeyLookup implements KeyLookup {
    private final KeyIndex.IndexHandle table;
    private final MemorySegment words;
    private final long[] misfits;
    private final WordWriter writer;

    private interface WordWriter {
        /** Returns whether each key has a word. If not, it has set the {@link #misfits}. */
        boolean write(int fromRow, int count);
    }

    ComputedKeyLookup(KeyColumns key, KeyIndex index, LookupScratch scratch, Operation operation) {
        table = scratch.index;
        misfits = scratch.bits;
        words = operation.memory.allocate((long) Segments.batch(0, key.size()) * Long.BYTES);
        KeyPacking packing = index.packing;
        if (packing == null) {
            KeyHasher hasher = new KeyHasher(HashSpec.DEFAULT, key, operation);
            writer = (fromRow, count) -> {
                hasher.hash(fromRow, count, index.seed, words, 0);
                return true;
            };
        } else {
            KeyBatch batch = scratch.batch(0);
            KeyPacker packer =
                    new KeyPacker(key.columns().stream().map(CodedColumn::new).toList(), batch, operation);
            writer = (fromRow, count) -> {
                boolean allFit = packer.pack(packing.fields(), fromRow, count, misfits);
                batch.store(batch.packed, words, Long.BYTES, 0);
                return allFit;
            };
        }
    }

    @Override
    public int number(int fromRow, int count, int next, int[] ids) {
        return writer.write(fromRow, count) ? table.number(words, 0, count, next, ids) : MISFIT;
    }

    /** All stored keys fit their packing, so one that does not is absent. */
    @Override
    public void find(int fromRow, int count, int[] ids) {
        boolean allFit = writer.write(fromRow, count);
        table.find(words, 0, count, ids);
        for (int i = 0; !allFit && i < count; i++) {
            ids[i] |= -((int) (misfits[i >>> 6] >>> i) & 1);
        }
    }
}
