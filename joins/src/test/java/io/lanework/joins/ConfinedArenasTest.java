package io.lanework.joins;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.InDefaultMode;
import io.lanework.fixtures.NewJvm;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.hash.HashTable;
import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.PrefixSums;
import io.lanework.kernels.Simd;
import io.lanework.sort.Sorts;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Confined arenas can make C2 compile segment code over and over. JFR counts how often, in a JVM of its own. */
@OnEveryPath
@InDefaultMode
@Tag("slow")
class ConfinedArenasTest {
    private static final String LOST_BET = "profile_predicate";

    @TempDir
    Path directory;

    static final class Host {
        private static final int ROWS = 1 << 19;

        public static void main(String[] arguments) throws IOException {
            try (Recording recording = new Recording()) {
                recording.enable("jdk.Deoptimization");
                recording.start();
                switch (arguments[0]) {
                    case "confined" -> useConfinedArenas();
                    case "unconfined" -> useNoConfinedArena();
                    default -> warmUpBeforeAnyConfinedArena();
                }
                recording.dump(Path.of(arguments[1]));
            }
        }

        private static void useConfinedArenas() {
            work(Arena.ofAuto(), 2);
            try (Arena confined = Arena.ofConfined()) {
                ownLoops(confined);
                work(confined, 12);
            }
            work(Arena.ofAuto(), 12);
        }

        private static void useNoConfinedArena() {
            work(Arena.ofAuto(), 2);
            Simd.warmUpFor(KernelGroup.COLUMNS);
            ownLoops(Arena.ofAuto());
        }

        private static void warmUpBeforeAnyConfinedArena() {
            Simd.warmUpFor(KernelGroup.COLUMNS);
            try (Arena confined = Arena.ofConfined()) {
                MemorySegment values = confined.allocate(JAVA_LONG, ROWS);
                PrefixSums.inclusiveLongs(values, values);
            }
        }

        /** Without a workspace, so that Lanework makes its own arenas. */
        private static void work(Arena arena, int rounds) {
            MemorySegment keys = arena.allocateFrom(
                    JAVA_LONG,
                    new SplittableRandom(0)
                            .longs(ROWS, 0, ROWS / 4)
                            .map(Checksum::weight)
                            .toArray());
            Column column = Column.ofLongs(keys);
            MemorySegment out = arena.allocate(JAVA_LONG, ROWS);
            for (int round = 0; round < rounds; round++) {
                try (HashTable table = HashTable.builder(ColumnType.LONG).build()) {
                    table.groupIds(column, out);
                }
                Join.on(column, column).algorithm(JoinAlgorithm.RADIX_HASH).forEachBatch(_ -> {});
                Sorts.sortLongs(out.copyFrom(keys));
            }
        }

        private static void ownLoops(Arena arena) {
            MemorySegment values = arena.allocate(JAVA_LONG, 1024);
            for (int round = 0; round < 100_000; round++) {
                ownLoop(values);
            }
        }

        private static void ownLoop(MemorySegment values) {
            for (int i = 0; i < 1024; i++) {
                values.setAtIndex(JAVA_LONG, i, values.getAtIndex(JAVA_LONG, i) + i);
            }
        }
    }

    private List<RecordedEvent> deoptimizations(String mode, String task) throws IOException {
        Path file = directory.resolve("recording.jfr");
        String output =
                NewJvm.run(List.of(NewJvm.VECTOR_MODULE, "-Dlanework.simd=" + mode), Host.class, task, file.toString());
        assertThat(file).as(output).exists();
        return RecordingFile.readAllEvents(file);
    }

    private static String method(RecordedEvent event) {
        RecordedMethod method = event.getValue("method");
        return method.getType().getName() + "." + method.getName();
    }

    /** The compilations of each method that ended in a lost bet. */
    private static Map<String, Set<Integer>> lostBets(List<RecordedEvent> events) {
        return events.stream()
                .filter(event -> event.getString("reason").equals(LOST_BET))
                .filter(event -> method(event).startsWith("io.lanework"))
                .collect(groupingBy(ConfinedArenasTest::method, mapping(event -> event.getInt("compileId"), toSet())));
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "scalar"})
    void aHostsConfinedArenasCauseNoStorm(String mode) throws IOException {
        Map<String, Set<Integer>> lost = lostBets(deoptimizations(mode, "confined"));

        assertThat(lost).containsKey("io.lanework.kernels.internal.jit.ProfiledPredicates.bait");
        assertThat(lost.values().stream().mapToInt(Set::size).sum())
                .as("%s", lost)
                .isLessThan(12);
    }

    @Test
    void theHostsLoopsAreLeftAlone() throws IOException {
        assertThat(lostBets(deoptimizations("auto", "unconfined")).keySet())
                .isNotEmpty()
                .noneMatch(method -> method.contains("ownLoop"));
    }

    @Test
    void theFirstConfinedSegmentDoesNotUndoAWarmUp() throws IOException {
        assertThat(deoptimizations("auto", "late"))
                .isNotEmpty()
                .noneMatch(event -> method(event).endsWith("checkValidStateRaw")
                        && event.getStackTrace().getFrames().stream()
                                .anyMatch(frame -> frame.getMethod().getName().equals("inclusiveLongs")));
    }
}
