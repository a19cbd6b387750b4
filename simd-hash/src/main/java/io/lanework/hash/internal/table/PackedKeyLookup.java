package io.lanework.hash.internal.table;

import io.lanework.hash.internal.KeyColumns;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.BitField;
import io.lanework.kernels.internal.key.CodedColumn;
import io.lanework.kernels.internal.key.KeyBatch;
import io.lanework.kernels.internal.key.KeyPacker;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The lookup for keys that a {@link KeyPacking} puts into one word, so that none needs confirming. */
final class PackedKeyLookup implements KeyLookup {
    private final List<BitField> fields;
    private final KeyIndex.IndexHandle table;
    private final KeyBatch batch;
    private final KeyPacker packer;
    private final MemorySegment words;
    private final long[] misfits;

    PackedKeyLookup(KeyColumns key, KeyPacking packing, LookupScratch scratch, Operation operation) {
        fields = packing.fields();
        table = scratch.index;
        batch = scratch.batch(0);
        misfits = scratch.bits;
        packer = new KeyPacker(key.columns().stream().map(CodedColumn::new).toList(), batch, operation);
        words = operation.memory.allocate((long) Segments.batch(0, key.size()) * Long.BYTES);
    }

    @Override
    public int number(int fromRow, int count, int next, int[] ids) {
        return pack(fromRow, count) ? table.number(words, 0, count, next, ids) : MISFIT;
    }

    /** All stored keys fit, so one that does not is absent. */
    @Override
    public void find(int fromRow, int count, int[] ids) {
        boolean allFit = pack(fromRow, count);
        table.find(words, 0, count, ids);
        for (int i = 0; !allFit && i < count; i++) {
            ids[i] |= -((int) (misfits[i >>> 6] >>> i) & 1);
        }
    }

    private boolean pack(int fromRow, int count) {
        boolean allFit = packer.pack(fields, fromRow, count, misfits);
        batch.store(batch.packed, words, Long.BYTES, 0);
        return allFit;
    }
}
