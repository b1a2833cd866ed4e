#pragma once

float Factor();
