package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.exec.Operation;

/** The table formats that place a key by its hash. */
public enum HashedFormat {
    LINEAR,
    CHAINED,
    ROBIN_HOOD,
    HOPSCOTCH,
    CUCKOO,
    CONCISE;

    public TableFormat of(int keyWidth) {
        return new Hashed(this, keyWidth);
    }

    private record Hashed(HashedFormat hashing, int keyWidth) implements TableFormat {
        @Override
        public long bytesFor(long keys) {
            return switch (hashing) {
                case LINEAR -> LinearTable.bytesFor(keys, keyWidth);
                case CHAINED -> ChainedTable.bytesFor(keys, keyWidth);
                case ROBIN_HOOD, HOPSCOTCH -> SlotTable.bytesFor(keys, keyWidth);
                case CUCKOO -> CuckooTable.bytesFor(keys, keyWidth);
                case CONCISE -> ConciseTable.bytesFor(keys, keyWidth);
            };
        }

        @Override
        public TableHandle newHandle(Operation operation) {
            return switch (hashing) {
                case LINEAR -> new LinearTable(keyWidth, operation);
                case CHAINED -> new ChainedTable(keyWidth, operation);
                case ROBIN_HOOD -> new RobinHoodTable(keyWidth, operation);
                case HOPSCOTCH -> new HopscotchTable(keyWidth, operation);
                case CUCKOO -> new CuckooTable(keyWidth, operation);
                case CONCISE -> new ConciseTable(keyWidth, operation);
            };
        }

        @Override
        public boolean canFail() {
            return hashing != LINEAR;
        }

        @Override
        public boolean needsSurvey() {
            return hashing == CONCISE;
        }

        @Override
        public boolean endSurvey(TableMemory table, Operation operation) {
            return ConciseTable.countBits(table, operation);
        }

        @Override
        public String toString() {
            return hashing.name();
        }
    }
}
