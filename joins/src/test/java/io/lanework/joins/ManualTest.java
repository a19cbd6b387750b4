package io.lanework.joins;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The example of docs/embedding.md. */
class ManualTest {
    @Test
    void streaming() {
        Column keys = Column.empty(ColumnType.LONG);
        int[] left = new int[1024];
        int[] right = new int[1024];
        List<String> pairs = new ArrayList<>();
        try (JoinTable.Builder builder = JoinTable.builder(Join.on(keys, keys), JoinSide.RIGHT)) {
            builder.add(Column.of(new long[] {3, 5}));
            builder.add(Column.of(new long[] {7}));
            try (JoinTable table = builder.build();
                    JoinProbe probe = table.newProbe()) {
                probe.start(Column.of(new long[] {7, 9, 3}));
                int count;
                while ((count = probe.next(MemorySegment.ofArray(left), MemorySegment.ofArray(right))) >= 0) {
                    for (int i = 0; i < count; i++) {
                        pairs.add(left[i] + " with " + right[i]);
                    }
                }
            }
        }
        assertThat(pairs).containsExactlyInAnyOrder("0 with 2", "2 with 0");
    }
}
