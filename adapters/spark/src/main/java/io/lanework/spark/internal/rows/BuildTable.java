package io.lanework.spark.internal.rows;

import static io.lanework.spark.internal.rows.RowPages.NONE;

import io.lanework.hash.HashTable;
import io.lanework.kernels.ColumnType;
import io.lanework.spark.internal.TaskMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.array.LongArray;
import scala.collection.Iterator;

/**
 * The build side of one partition. A {@link HashTable} numbers the distinct words of its keys, and each number leads to a chain
 * of rows. The newest row comes first, as in Spark's own table, so a condition meets a row's partners in the same order.
 */
final class BuildTable implements AutoCloseable {
    /** The heads of the chains lie in chunks of this many, so none is ever copied. */
    private static final int HEADS_PER_CHUNK = 1 << 16;

    /**
     * Puts each doubling of the table a little past a power of two, where Spark's own would have doubled already. The table makes
     * room for a whole batch ahead, so it would otherwise double first.
     */
    private static final int FIRST_EXPECTED_KEYS = 32;

    private final TaskContext context;
    private final TaskMemory memory;
    private final RowPages rows;
    private final HashTable chainOfWord;
    private final List<LongArray> heads = new ArrayList<>();
    private final int[] chainIds = new int[RowBatch.MAX_ROWS];
    private final RowBatch batch;
    private final UnsafeRow storedRow;
    private int chains;
    private long nullKeyHead = NONE;
    private long rowsRead;

    /** Keeps the compiler from dropping loads that only fill the cache. */
    @SuppressWarnings("unused")
    private long touched;

    BuildTable(JoinTask.Side side, Iterator<InternalRow> input, TaskMemory memory, TaskContext context) {
        this.context = context;
        this.memory = memory;
        rows = new RowPages(memory);
        batch = new RowBatch(side, input);
        storedRow = new UnsafeRow(side.fields().size());
        chainOfWord = HashTable.builder(ColumnType.LONG)
                .expectedKeys(FIRST_EXPECTED_KEYS)
                .using(memory.workspace())
                .build();
    }

    /**
     * Reads all rows of the build side.
     *
     * @param keepsNullKeys whether rows that can match nothing are wanted all the same, as by an outer join
     * @param keepsDuplicates whether a row is wanted that has the key of an earlier one
     */
    void build(boolean keepsNullKeys, boolean keepsDuplicates) {
        RowKeys keys = batch.keys();
        while (batch.read()) {
            context.killTaskIfInterrupted();
            chainOfWord.groupIds(keys.words(batch.size(), memory.workspace()), MemorySegment.ofArray(chainIds));
            addEmptyChains();
            for (int i = 0; i < batch.size(); i++) {
                long head = head(chainIds[i]);
                if (keys.isPresent(i)) {
                    if (keepsDuplicates || seek(head, keys, i) == NONE) {
                        setHead(chainIds[i], rows.add(head, batch.row(i)));
                    }
                } else if (keepsNullKeys) {
                    nullKeyHead = rows.add(nullKeyHead, batch.row(i));
                }
            }
            rowsRead += batch.size();
        }
        memory.workspace().trim();
    }

    private void addEmptyChains() {
        for (; chains < chainOfWord.size(); chains++) {
            if (chains % HEADS_PER_CHUNK == 0) {
                heads.add(memory.allocateArray(HEADS_PER_CHUNK));
            }
            setHead(chains, NONE);
        }
    }

    /** Writes the head of the chain that each row of a batch must search. */
    void findChains(RowBatch streamed, long[] found) {
        RowKeys keys = streamed.keys();
        chainOfWord.find(keys.words(streamed.size(), memory.workspace()), MemorySegment.ofArray(chainIds));
        // Loads in tight loops overlap their cache misses.
        for (int i = 0; i < streamed.size(); i++) {
            found[i] = chainIds[i] >= 0 && keys.isPresent(i) ? head(chainIds[i]) : NONE;
        }
        for (int i = 0; i < streamed.size(); i++) {
            if (found[i] != NONE) {
                touched += rows.touch(found[i]);
            }
        }
    }

    /**
     * The first row of a chain, from {@code pointer} on, that has key {@code index} of {@code keys}. A row's key is computed anew
     * for this, which saves the memory that Spark spends on a copy of it.
     */
    long seek(long pointer, RowKeys keys, int index) {
        long row = pointer;
        while (keys.isHashed()
                && row != NONE
                && !keys.hasKey(index, batch.keys().keyOf(rows.row(row, storedRow)))) {
            row = rows.next(row);
        }
        return row;
    }

    /** The number of chains. The last holds the rows with null keys. */
    int chainCount() {
        return chains + 1;
    }

    long head(int chain) {
        return chain == chains
                ? nullKeyHead
                : heads.get(chain / HEADS_PER_CHUNK).get(chain % HEADS_PER_CHUNK);
    }

    private void setHead(int chain, long pointer) {
        heads.get(chain / HEADS_PER_CHUNK).set(chain % HEADS_PER_CHUNK, pointer);
    }

    RowPages rows() {
        return rows;
    }

    long rowsRead() {
        return rowsRead;
    }

    /** Closing again does nothing. */
    @Override
    public synchronized void close() {
        try (memory;
                rows;
                chainOfWord) {
            heads.forEach(memory::freeArray);
            heads.clear();
        }
    }
}
