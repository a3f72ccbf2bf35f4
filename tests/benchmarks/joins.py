"""Both joins beside their peers: python -m tests.benchmarks.joins DATA_FOLDER [SIZE]"""

import re
import sys
import time
import zlib
from pathlib import Path

import faiss
import numpy as np
from rensa import RMinHash, RMinHashLSH

from graphnosis.kernels.embedding import embed
from graphnosis.kernels.lexical import lexical_pairs
from graphnosis.kernels.vectors import cosines, cpu_paths, pair_cosines, vector_pairs
from tests.benchmarks.corpus import corpus, daily_logs
from tests.kernels.twins import flattened

JACCARD, COSINE, KEEP = 5000, 7000, 8
# (permutations, bands), from its usual setting to one that finds nearly every true pair. Bands of two
# permutations make so many candidates that the run does not end in minutes.
MINHASH_SETTINGS = ((120, 24), (120, 30), (120, 40))


def timed(work, runs=1):
    """The result, and the shortest time in seconds."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return result, min(times)


def pair_set(left, right):
    return set(zip(left.tolist(), right.tolist(), strict=True))


def one_engram(count, fresh=None):
    rows = np.arange(count)
    return np.zeros(count, np.int32), rows < (fresh or count), np.random.default_rng(0).permutation(count)


def words_of(texts):
    return [sorted(set(re.findall(r"\w+", text.lower()))) for text in texts]


def hashed(words):
    return flattened([{zlib.crc32(word.encode()) for word in row} for row in words])


def our_lexical(arrays, keep=None, fresh=None):
    shared = one_engram(len(arrays[0]) - 1, fresh)
    return lexical_pairs(*arrays, *shared, jaccard=JACCARD, contained_from=4, keep=keep)


def our_vectors(vectors, keep=None, fresh=None, path=None):
    shared = one_engram(len(vectors), fresh)
    return vector_pairs(vectors, *shared, within=COSINE, across=None, keep=keep, path=path)


def rensa_candidates(words, permutations, bands):
    sketches = RMinHash.from_token_sets(words, permutations, 42)
    index = RMinHashLSH(JACCARD / 10_000, permutations, bands)
    index.insert_many(sketches)
    return index.query_all(sketches)


def compare_lexical(words):
    arrays = hashed(words)
    pairs, ours = timed(lambda: our_lexical(arrays), runs=5)
    alike = pairs.score >= JACCARD
    true = pair_set(pairs.left[alike], pairs.right[alike])
    print(f"Lexical join: {ours:.3f} s, all {len(true)} pairs and {(~alike).sum()} more by containment")
    for setting in MINHASH_SETTINGS:
        candidates, theirs = timed(lambda setting=setting: rensa_candidates(words, *setting))
        share = sum(right in candidates[left] for left, right in true) / len(true)
        print(f"  rensa {setting}, unverified: {theirs:.2f} s, {share:.2%} found, {theirs / ours:.1f}x")


def true_vector_pairs(vectors, units):
    """Every pair at the threshold: floats find those near it, and the integer score decides."""
    found = []
    for start in range(0, len(units), 500):
        left, right = np.nonzero(units[start : start + 500] @ units[start:].T >= COSINE / 10_000 - 0.001)
        found.append(np.stack([left, right])[:, left < right] + start)
    left, right = np.hstack(found)
    scores = pair_cosines(vectors, left, right)
    return {bar: pair_set(left[scores >= bar], right[scores >= bar]) for bar in (COSINE, 8000, 8500)}


def hnsw_neighbours(units):
    index = faiss.IndexHNSWFlat(units.shape[1], 16, faiss.METRIC_INNER_PRODUCT)
    index.add(units)
    return index.search(units, KEEP + 1)[1]


def compare_vectors(vectors):
    units = vectors.astype(np.float32)
    faiss.normalize_L2(units)
    times = {}
    for path in cpu_paths():
        pairs, times[path] = timed(lambda path=path: our_vectors(vectors, path=path), runs=2)
    neighbours, theirs = timed(lambda: hnsw_neighbours(units))
    true, found = true_vector_pairs(vectors, units), pair_set(pairs.left, pairs.right)
    share = sum(a in neighbours[b] or b in neighbours[a] for a, b in true[COSINE]) / len(true[COSINE])
    print(f"Vector join; faiss HNSW ({KEEP} neighbours each): {theirs:.2f} s, {share:.2%} found")
    for path, ours in times.items():
        print(f"  {path}: {ours:.2f} s, {theirs / ours:.1f}x")
    for bar, wanted in true.items():
        print(f"  from cosine {bar / 10_000}: {len(wanted & found) / len(wanted):.3%} of {len(wanted)} found")


def time_other_shapes(words, vectors):
    arrays, logs = hashed(words), daily_logs(10_000)
    log_arrays, log_vectors = hashed(words_of(logs)), embed(logs)
    for name, work in {
        "100 fresh rows, lexical": lambda: our_lexical(arrays, KEEP, fresh=100),
        "100 fresh rows, vectors": lambda: our_vectors(vectors, KEEP, fresh=100),
        "10,000 daily logs, lexical": lambda: our_lexical(log_arrays, KEEP),
        "10,000 daily logs, vectors": lambda: our_vectors(log_vectors, KEEP),
        "One query against every vector": lambda: cosines(vectors, vectors[0]),
    }.items():
        print(f"{name}: {1000 * timed(work, runs=3)[1]:.1f} ms")


def main(data_folder, size=100_000):
    texts = corpus(Path(data_folder), int(size))
    _, loading = timed(lambda: embed(["load the model"]))
    vectors, seconds = timed(lambda: embed(texts))
    print(f"Embedding {len(texts)} texts: {len(texts) / seconds:.0f} a second, after {loading:.3f} s to load")
    words = words_of(texts)
    compare_lexical(words)
    compare_vectors(vectors)
    time_other_shapes(words, vectors)


if __name__ == "__main__":
    main(*sys.argv[1:])
