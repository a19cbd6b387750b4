/** Hashing and hash table kernels. Not API. */
@NullMarked
package io.lanework.hash.internal;

import org.jspecify.annotations.NullMarked;
