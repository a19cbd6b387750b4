package io.lanework.bench.joins;

import io.lanework.joins.Join;
import io.lanework.kernels.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** The large workload in mapped files: with no limit, and with a tenth of their size as the limit. */
public class SpillBenchmark extends TimedJoin {
    private static final long LEAST_LIMIT = 1 << 20;

    @Param({"false", "true"})
    public boolean limited;

    private LongSupplier run = () -> 0;

    @Override
    void prepare() {
        Workload.Rows rows = Workload.LARGE.generate(log2Rows, SEED);
        expected = rows.checksum();
        try (Arena loaded = Arena.ofConfined()) {
            Tables tables = Tables.of(rows, KeyForm.LONG, loaded);
            Column left = mapped(tables.left().getFirst());
            Column right = mapped(tables.right().getFirst());
            if (limited) {
                workspace.close();
                workspace = newWorkspace()
                        .memoryLimit(Math.max(
                                LEAST_LIMIT,
                                (left.values().byteSize() + right.values().byteSize()) / 10))
                        .spillDirectory(Path.of(System.getProperty("java.io.tmpdir")))
                        .build();
            }
            run = () -> sum(Join.on(left, right), TimedJoin::readRowIds);
        }
    }

    private Column mapped(Column column) {
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("lanework", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            MemorySegment values = file.map(
                            FileChannel.MapMode.READ_WRITE, 0, column.values().byteSize(), arena)
                    .copyFrom(column.values());
            values.force();
            return Column.ofLongs(values.asReadOnly());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Benchmark
    public void join() {
        verify(run.getAsLong());
    }
}
