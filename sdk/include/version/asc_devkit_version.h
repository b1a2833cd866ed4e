// The CANN release whose interfaces Belay follows. Projects' CMake files read these lines as text.
#pragma once

#define ASC_DEVKIT_MAJOR 9
#define ASC_DEVKIT_MINOR 1
#define ASC_DEVKIT_PATCH 0
