/** The split-block Bloom filter, on ready hashes. Not API. */
@NullMarked
package io.lanework.hash.internal.bloom;

import org.jspecify.annotations.NullMarked;
