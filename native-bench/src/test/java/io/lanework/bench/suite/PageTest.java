package io.lanework.bench.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Publishes made-up figures to a copy of the pages. */
class PageTest {
    private static final List<String> FILES = List.of("README.md", "docs/benchmarks.md", "docs/benchmarks.json");

    @TempDir
    Path root;

    private Page page;

    @BeforeEach
    void copyThePages() throws IOException {
        Files.createDirectory(root.resolve("docs"));
        for (String file : FILES) {
            Files.copy(Path.of("..", file), root.resolve(file));
        }
        page = new Page(root);
    }

    @Test
    void everyRowIsOneTargetOfTheSuite() throws IOException {
        List<String> works = Page.rows().stream().map(Target::work).toList();
        assertThat(works).doesNotHaveDuplicates().containsAll(Page.HEADLINES);
        assertThat(page.figures().values().stream().flatMap(column -> column.keySet().stream()))
                .isNotEmpty()
                .isSubsetOf(works);
    }

    @Test
    void theTablesShowTheSuitesRowsAndTheKeptFigures() throws IOException {
        page.publish("none", Map.of());
        for (String file : FILES) {
            assertThat(root.resolve(file)).hasSameTextualContentAs(Path.of("..", file));
        }
    }

    @Test
    void replacesOnlyTheCellsThatWereMeasured() throws IOException {
        Files.writeString(root.resolve("docs/benchmarks.json"), """
                {"A": {"small join": 4.8, "large join": 1.96}, "B": {"small join": 2.8, "large join": 3.0}}""");
        page.publish("B", Map.of("small join", 5.04, "medium join", 12.3));
        page.publish("C", Map.of("large join", 7.0));
        assertThat(page.figures()).containsOnlyKeys("A", "B", "C");
        assertThat(page.figures().get("A"))
                .isEqualTo(Map.of("small join", new BigDecimal("4.8"), "large join", new BigDecimal("1.96")));
        String[] headlines = {
            "two threads | A | B | C |", "| small join | 4.8 | 5.0 |  |", "| large join | 1.96 | 3.0 | 7.0 |"
        };
        assertThat(root.resolve("docs/benchmarks.md"))
                .content()
                .contains(headlines)
                .contains("| medium join |  | 12 |  |");
        assertThat(root.resolve("README.md")).content().contains(headlines).doesNotContain("| medium join |");
    }

    @Test
    void marksALossInTheDirectionOfItsTable() throws IOException {
        Files.writeString(root.resolve("docs/benchmarks.json"), "{}");
        String tiny = "warm join of 100 rows a side; a HashMap";
        page.publish("A", Map.of("small join", 0.876, tiny, 0.5, "warm-up of everything, ms", 12_345.0));
        page.publish("B", Map.of("small join", 1.5, tiny, 1.5));
        assertThat(root.resolve("docs/benchmarks.md"))
                .content()
                .contains(
                        "| small join | **0.88** | 1.5 |",
                        tiny + " | 0.50 | **1.5** |",
                        "everything, ms | 12,000 |  |");
    }

    @Test
    void namesATableThatAPageLacks() throws IOException {
        Files.writeString(root.resolve("README.md"), "# Lanework\n");
        assertThatIOException().isThrownBy(page::check).withMessageContainingAll("README.md", "Speed over DuckDB's");
    }
}
