// Times Recast on the terrain of `camshaft-bench bake`, in tiles on all cores, and prints one JSON line.
// Needs Debian's librecast-dev.
//   g++ -O2 -pthread -I/usr/include/recastnavigation recast_peer.cpp -lRecast -lDetour -o recast-peer
//   ./recast-peer [SIZE [TILE_CELLS [watershed|monotone|layers [SAMPLE_CELLS [SAMPLE_ERROR]]]]]
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <string>
#include <thread>
#include <vector>

// The defaults of Camshaft's BakeSettings.
constexpr float kRadius = 0.4f, kHeight = 1.8f, kStepHeight = 0.4f, kMaxSlopeDegrees = 45;
constexpr float kCellSize = kRadius / 3, kCellHeight = kCellSize / 2, kMaxWallError = 1.3f;
constexpr int kRadiusCells = 3, kHeightCells = 27, kStepCells = 6, kBorderCells = kRadiusCells + 3;
constexpr int kMinIslandCells = 64, kMergeRegionCells = 400;

struct Options {
    int size = 500, tile_cells = 128;
    std::string partition = "watershed";
    // The detail mesh's sample spacing in cells and its error in metres. These are the defaults of Recast's demo.
    float sample_cells = 6, sample_error = kCellHeight;
};

struct Tile {
    std::vector<int> indices;
    unsigned char* data = nullptr;
    int data_size = 0, polygon_count = 0;
    float max_height_error = 0;
};

static float get_height(float x, float z) { return 2 * std::sin(0.21f * x) * std::cos(0.21f * z); }

static void require(bool is_ok, const char* stage) {
    if (!is_ok) std::fprintf(stderr, "%s failed\n", stage), std::exit(1);
}

static void bake_tile(const Options& options, const std::vector<float>& vertices, int tile_x, int tile_z, Tile& tile) {
    rcContext context(false);
    const int width = options.tile_cells + 2 * kBorderCells, triangle_count = tile.indices.size() / 3;
    auto get_start = [&](int index) { return (index * options.tile_cells - kBorderCells) * kCellSize - options.size / 2.0f; };
    const float min[3] = {get_start(tile_x), -2.1f, get_start(tile_z)};
    const float max[3] = {min[0] + width * kCellSize, 2.1f, min[2] + width * kCellSize};

    std::unique_ptr<rcHeightfield, decltype(&rcFreeHeightField)> solid(rcAllocHeightfield(), rcFreeHeightField);
    require(rcCreateHeightfield(&context, *solid, width, width, min, max, kCellSize, kCellHeight), "rcCreateHeightfield");
    std::vector<unsigned char> areas(triangle_count);
    const int vertex_count = vertices.size() / 3;
    rcMarkWalkableTriangles(&context, kMaxSlopeDegrees, vertices.data(), vertex_count, tile.indices.data(), triangle_count, areas.data());
    require(rcRasterizeTriangles(&context, vertices.data(), vertex_count, tile.indices.data(), areas.data(), triangle_count, *solid, kStepCells), "rcRasterizeTriangles");
    rcFilterLowHangingWalkableObstacles(&context, kStepCells, *solid);
    rcFilterLedgeSpans(&context, kHeightCells, kStepCells, *solid);
    rcFilterWalkableLowHeightSpans(&context, kHeightCells, *solid);

    std::unique_ptr<rcCompactHeightfield, decltype(&rcFreeCompactHeightfield)> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    require(rcBuildCompactHeightfield(&context, kHeightCells, kStepCells, *solid, *open), "rcBuildCompactHeightfield");
    require(rcErodeWalkableArea(&context, kRadiusCells, *open), "rcErodeWalkableArea");
    if (options.partition == "monotone") {
        require(rcBuildRegionsMonotone(&context, *open, kBorderCells, kMinIslandCells, kMergeRegionCells), "rcBuildRegionsMonotone");
    } else if (options.partition == "layers") {
        require(rcBuildLayerRegions(&context, *open, kBorderCells, kMinIslandCells), "rcBuildLayerRegions");
    } else {
        require(rcBuildDistanceField(&context, *open), "rcBuildDistanceField");
        require(rcBuildRegions(&context, *open, kBorderCells, kMinIslandCells, kMergeRegionCells), "rcBuildRegions");
    }

    std::unique_ptr<rcContourSet, decltype(&rcFreeContourSet)> contours(rcAllocContourSet(), rcFreeContourSet);
    require(rcBuildContours(&context, *open, kMaxWallError, 0, *contours), "rcBuildContours");
    if (contours->nconts == 0) return;
    std::unique_ptr<rcPolyMesh, decltype(&rcFreePolyMesh)> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
    require(rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, *mesh), "rcBuildPolyMesh");
    std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    require(rcBuildPolyMeshDetail(&context, *mesh, *open, options.sample_cells * kCellSize, options.sample_error, *detail), "rcBuildPolyMeshDetail");

    for (int polygon = 0; polygon < detail->nmeshes; polygon++) {
        const unsigned int* ranges = &detail->meshes[4 * polygon];
        for (unsigned int triangle = ranges[2]; triangle < ranges[2] + ranges[3]; triangle++) {
            float center[3] = {};
            for (int corner = 0; corner < 3; corner++)
                rcVmad(center, center, &detail->verts[3 * (ranges[0] + detail->tris[4 * triangle + corner])], 1 / 3.0f);
            tile.max_height_error = std::max(tile.max_height_error, std::abs(center[1] - get_height(center[0], center[2])));
        }
    }

    dtNavMeshCreateParams params{};
    params.verts = mesh->verts, params.vertCount = mesh->nverts;
    params.polys = mesh->polys, params.polyAreas = mesh->areas, params.polyFlags = mesh->flags;
    params.polyCount = tile.polygon_count = mesh->npolys, params.nvp = mesh->nvp;
    params.detailMeshes = detail->meshes, params.detailVerts = detail->verts, params.detailVertsCount = detail->nverts;
    params.detailTris = detail->tris, params.detailTriCount = detail->ntris;
    params.walkableHeight = kHeight, params.walkableRadius = kRadius, params.walkableClimb = kStepHeight;
    params.tileX = tile_x, params.tileY = tile_z, params.cs = kCellSize, params.ch = kCellHeight, params.buildBvTree = true;
    rcVcopy(params.bmin, mesh->bmin), rcVcopy(params.bmax, mesh->bmax);
    require(dtCreateNavMeshData(&params, &tile.data, &tile.data_size), "dtCreateNavMeshData");
}

int main(int argc, char** argv) {
    Options options;
    if (argc > 1) options.size = std::atoi(argv[1]);
    if (argc > 2) options.tile_cells = std::atoi(argv[2]);
    if (argc > 3) options.partition = argv[3];
    if (argc > 4) options.sample_cells = std::atof(argv[4]);
    if (argc > 5) options.sample_error = std::atof(argv[5]);
    require(options.size > 0 && options.tile_cells > 0, "reading SIZE and TILE_CELLS as positive integers");
    const int size = options.size;
    std::vector<float> vertices;
    for (int row = 0; row <= size; row++)
        for (int column = 0; column <= size; column++) {
            float x = column - size / 2.0f, z = row - size / 2.0f;
            vertices.insert(vertices.end(), {x, get_height(x, z), z});
        }

    const auto wall_start = std::chrono::steady_clock::now();
    const std::clock_t cpu_start = std::clock();
    const float tile_size = options.tile_cells * kCellSize, margin = kBorderCells * kCellSize;
    const int side = std::ceil(size / tile_size);
    std::vector<Tile> tiles(side * side);
    auto find_tile = [&](float distance) { return std::clamp(int(distance / tile_size), 0, side - 1); };
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++) {
            const int a = row * (size + 1) + column, b = a + size + 1;
            for (int z = find_tile(row - margin); z <= find_tile(row + 1 + margin); z++)
                for (int x = find_tile(column - margin); x <= find_tile(column + 1 + margin); x++) {
                    auto& indices = tiles[z * side + x].indices;
                    indices.insert(indices.end(), {a, b, b + 1, a, b + 1, a + 1});
                }
        }

    std::atomic<int> next_tile{0};
    std::vector<std::thread> threads(std::max(1u, std::thread::hardware_concurrency()));
    for (auto& thread : threads)
        thread = std::thread([&] {
            for (int index; (index = next_tile++) < side * side;) bake_tile(options, vertices, index % side, index / side, tiles[index]);
        });
    for (auto& thread : threads) thread.join();

    dtNavMeshParams params{{-size / 2.0f, 0, -size / 2.0f}, tile_size, tile_size, side * side, 64};
    dtNavMesh* mesh = dtAllocNavMesh();
    require(dtStatusSucceed(mesh->init(&params)), "dtNavMesh::init");
    int polygon_count = 0;
    float max_height_error = 0;
    for (Tile& tile : tiles) {
        if (tile.data) require(dtStatusSucceed(mesh->addTile(tile.data, tile.data_size, DT_TILE_FREE_DATA, 0, nullptr)), "dtNavMesh::addTile");
        polygon_count += tile.polygon_count, max_height_error = std::max(max_height_error, tile.max_height_error);
    }
    const std::chrono::duration<double, std::milli> wall_time = std::chrono::steady_clock::now() - wall_start;
    std::printf("{\"size\":%d,\"tiles\":%d,\"polygons\":%d,\"bake\":{\"wall_ms\":%.0f,\"cpu_ms\":%.0f},\"max_height_error\":%.3f}\n", size,
                side * side, polygon_count, wall_time.count(), 1e3 * (std::clock() - cpu_start) / CLOCKS_PER_SEC, max_height_error);
    dtFreeNavMesh(mesh);
}
