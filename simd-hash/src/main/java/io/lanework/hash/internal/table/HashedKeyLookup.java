package io.lanework.hash.internal.table;

import io.lanework.hash.internal.HashSpec;
import io.lanework.hash.internal.KeyColumns;
import io.lanework.hash.internal.KeyHasher;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;

/** The lookup for keys that do not fit in a long. Their word is a hash, so an id has yet to be confirmed. */
final class HashedKeyLookup implements KeyLookup {
    private final KeyIndex index;
    private final KeyIndex.IndexHandle table;
    private final KeyHasher hasher;
    private final MemorySegment hashes;

    HashedKeyLookup(KeyColumns key, KeyIndex index, LookupScratch scratch, Operation operation) {
        this.index = index;
        table = scratch.index;
        hasher = new KeyHasher(HashSpec.DEFAULT, key, operation);
        hashes = operation.memory.allocate((long) Segments.batch(0, key.size()) * Long.BYTES);
    }

    @Override
    public int number(int fromRow, int count, int next, int[] ids) {
        hasher.hash(fromRow, count, index.seed, hashes, 0);
        return table.number(hashes, 0, count, next, ids);
    }

    @Override
    public void find(int fromRow, int count, int[] ids) {
        hasher.hash(fromRow, count, index.seed, hashes, 0);
        table.find(hashes, 0, count, ids);
    }
}
